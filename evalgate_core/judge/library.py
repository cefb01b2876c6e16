"""Where rubrics come from: the built-in ones, a project's own, and files."""

from collections.abc import Iterable
from functools import cache
from pathlib import Path

import yaml
from pydantic import ValidationError

from evalgate_core.domain.rubrics import Rubric
from evalgate_core.errors import InputError, explain
from evalgate_core.files.source import Source
from evalgate_core.store import rubrics
from evalgate_core.store.session import Session
from evalgate_core.wording import quote, shorten, some


@cache
def built_in() -> dict[str, Rubric]:
    entries = yaml.safe_load(Path(__file__).with_name("rubrics.yaml").read_bytes())
    return {entry["name"]: Rubric(**entry) for entry in entries}


def all_versions(session: Session | None) -> list[Rubric]:
    own = rubrics.list_rubrics(session) if session else []
    return sorted([*built_in().values(), *own], key=lambda r: (r.name.casefold(), r.version))


def latest(session: Session | None) -> dict[str, Rubric]:
    return {rubric.name: rubric for rubric in all_versions(session)}


def pick(known: dict[str, Rubric], names: Iterable[str]) -> dict[str, Rubric]:
    """Names every rubric that is unknown."""
    names = sorted(set(names))
    if unknown := [quote(name) for name in names if name not in known]:
        raise InputError(
            f"There is no rubric {some(unknown, 10)}. The rubrics are {some(list(known), 10)}."
        )
    return {name: known[name] for name in names}


def save_rubric(session: Session, rubric: Rubric) -> None:
    """A built-in rubric is edited as any other: by a later version."""
    original = built_in().get(rubric.name)
    if rubric == original:
        return
    if original and rubric.version <= original.version:
        raise InputError(
            f"{quote(original.title)} is built in. Give yours another name or a later version."
        )
    rubrics.add_rubric(session, rubric)


def read_rubric(path: Path) -> Rubric:
    """From JSON or YAML. Without a name of its own, it takes the file's."""
    with Source.from_path(path).text() as stream:
        text = stream.read()
    try:
        # YAML reads JSON too, once tabs no longer indent it. This loader makes only strings.
        fields = yaml.load(text.expandtabs(2), yaml.BaseLoader)
        if not isinstance(fields, dict):
            raise InputError(f"{path} is not a rubric: it must be one object with `dimensions`.")
        return Rubric.model_validate({"name": path.stem} | fields)
    except (yaml.YAMLError, RecursionError) as error:
        raise InputError(f"{path} is not JSON or YAML: {shorten(str(error), 200)}") from None
    except ValidationError as error:
        raise InputError(f"{path} is not a usable rubric: {explain(error)}.") from None
