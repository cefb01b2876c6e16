"""A person's ratings of responses that a judge has rated too."""

import json
from collections.abc import Sequence
from typing import Any
from uuid import UUID

from evalgate_core.domain.cases import Case
from evalgate_core.domain.fields import Record
from evalgate_core.domain.rubrics import SCALE, Rubric
from evalgate_core.domain.tools import ToolCall
from evalgate_core.errors import InputError
from evalgate_core.store.session import Session


class JudgedSet(Record):
    """The distinct responses that one judge has rated on one version of a rubric."""

    judge_model: str
    rubric: str
    rubric_version: int
    responses: int


class Unlabelled(Record):
    """What a person is shown. It holds nothing that the judge said."""

    digest: str
    prompt: str
    case: Case
    response: str
    tool_calls: tuple[ToolCall, ...]


class Labelled(Record):
    """Ratings are in the order of the rubric's dimensions. None: the judge left one unscored."""

    run_id: UUID
    position: int
    person: tuple[int, ...]
    judge: tuple[int | None, ...]


def list_judged(session: Session) -> list[JudgedSet]:
    return [JudgedSet(**row) for row in session.call_with_retries("list_judged")]


def next_to_label(
    session: Session, rubric: Rubric, judge_model: str, skipped: Sequence[str] = ()
) -> Unlabelled | None:
    row = session.call_with_retries(
        "next_to_label", **_named(rubric), judge_name=judge_model, skipped=skipped
    )
    if not row:
        return None
    return Unlabelled(
        digest=row["digest"],
        prompt=row["prompt"],
        case=Case(**json.loads(row["case"]), input=row["input"]),
        response=row["response"],
        tool_calls=json.loads(row["tool_calls"]),
    )


def add_label(session: Session, rubric: Rubric, digest: str, ratings: Sequence[int | None]) -> None:
    if len(ratings) != len(rubric.dimensions) or not set(ratings) <= set(SCALE):
        raise InputError("Rate every dimension from 1 to 5.")
    session.call_with_retries(
        "add_label", **_named(rubric), response_digest=digest, ratings=ratings
    )


def delete_label(session: Session, rubric: Rubric, digest: str) -> None:
    session.call_with_retries("delete_label", **_named(rubric), response_digest=digest)


def list_labelled(session: Session, rubric: Rubric, judge_model: str) -> list[Labelled]:
    rows = session.call_with_retries("list_labelled", **_named(rubric), judge_name=judge_model)
    return [Labelled(**row) for row in rows]


def _named(rubric: Rubric) -> dict[str, Any]:
    return {"rubric_name": rubric.name, "version_number": rubric.version}
