"""Traces and specs as JSON files, and the recordings that ship with EvalGate."""

import json
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

from pydantic import ValidationError

from evalgate_core.domain.fields import Record
from evalgate_core.errors import InputError, explain
from evalgate_core.files.reports.output import open_output
from evalgate_core.files.source import Source
from evalgate_core.spec_agent.contracts import Spec
from evalgate_core.spec_agent.trace import Trace
from evalgate_core.wording import shorten

RECORDINGS = Path(__file__).with_name("recordings")
FEATURED = "dog-walking"
MAX_SPEC_FILE_MB = 20

Kind = TypeVar("Kind", bound=Record)


@cache
def recordings() -> dict[str, Trace]:
    """Unedited runs of real models, by file name. The featured one comes first."""
    paths = sorted(RECORDINGS.glob("*.json"), key=lambda path: (path.stem != FEATURED, path.stem))
    return {path.stem: read_trace(path) for path in paths}


def write_trace(trace: Trace, path: Path) -> None:
    """Whole or not at all."""
    with open_output(path) as out:
        out.write(trace.model_dump_json(indent=1).encode() + b"\n")


def read_trace(path: Path) -> Trace:
    """A bare trace, or the one inside what `spec run --json` wrote."""
    content = _read(path)
    return _validated(Trace, content.get("trace", content), path)


def read_spec(path: Path) -> Spec:
    """The spec that `spec run --json` wrote, or the one that a bare trace delivered."""
    content = _read(path)
    if "steps" not in content:
        parts = {name: content[name] for name in Spec.model_fields if name in content}
        if any(parts.values()) or "trace" not in content:
            return _validated(Spec, parts, path)
    if not (delivered := _validated(Trace, content.get("trace", content), path).delivered):
        raise InputError(f"{path} is of a run that has not delivered a spec.")
    return delivered.spec


def _read(path: Path) -> dict[str, Any]:
    if path.stat().st_size > MAX_SPEC_FILE_MB * 1024 * 1024:
        raise InputError(f"{path} is over the limit of {MAX_SPEC_FILE_MB} MB for a spec.")
    try:
        with Source.from_path(path).text() as stream:
            content = json.load(stream)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} is not JSON: {error}") from None
    if not isinstance(content, dict):
        raise InputError(f"{path} must hold one JSON object, as `evalgate spec run --json` writes.")
    return content


def _validated(kind: type[Kind], content: Any, path: Path) -> Kind:
    try:
        return kind.model_validate(content)
    except ValidationError as error:
        cause = shorten(explain(error), 400)
        raise InputError(f"{path} is not a {kind.__name__.lower()}: {cause}") from None
