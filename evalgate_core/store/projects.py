"""The signed-in user's project: its name, its forbidden keywords and its demo rows."""

from collections.abc import Sequence
from typing import NamedTuple
from uuid import UUID, uuid4

from pydantic import ValidationError

from evalgate_core.domain.fields import Items, Name, Record
from evalgate_core.errors import InputError, explain
from evalgate_core.limits import MAX_KEYWORDS
from evalgate_core.store.session import Session


class Project(Record):
    id: UUID
    name: Name
    forbidden_keywords: Items = ()


class DemoRows(NamedTuple):
    cases: int
    prompts: int
    runs: int


def get_project(session: Session) -> Project:
    return Project(**session.call_with_retries("get_project"))


def rename_project(session: Session, name: str) -> Project:
    return Project(**session.call_with_retries("rename_project", new_name=_checked(name).name))


def set_forbidden_keywords(
    session: Session, keywords: Sequence[str], seen: Sequence[str] | None = None
) -> Project:
    """`seen` is the list that the user was editing. If it has changed since: `ConflictError`."""
    keywords = _checked(keywords=keywords).forbidden_keywords
    if len(keywords) > MAX_KEYWORDS:
        raise InputError(f"{len(keywords):,} keywords are over the limit of {MAX_KEYWORDS}.")
    stored = session.call_with_retries("set_forbidden_keywords", keywords=keywords, seen=seen)
    return Project(**stored)


def count_demo_rows(session: Session) -> DemoRows:
    return DemoRows(**session.call_with_retries("count_demo_rows"))


def remove_demo_rows(session: Session) -> DemoRows:
    """Keeps the user's own runs, and any demo case or prompt version that they edited."""
    return DemoRows(**session.call_with_retries("remove_demo_rows"))


def _checked(name: str = "Project", keywords: Sequence[str] = ()) -> Project:
    try:
        return Project(id=uuid4(), name=name, forbidden_keywords=tuple(keywords))
    except ValidationError as error:
        raise InputError(explain(error)) from None
