"""Reads back what a comparison needs from a JSON report."""

import json
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field, TypeAdapter, ValidationError
from typing_extensions import TypedDict

from evalgate_core.analysis.records import COLUMNS, Side
from evalgate_core.domain.cases import Category, Priority
from evalgate_core.domain.runs import DIMENSIONS, Decision, Outcome
from evalgate_core.errors import InputError
from evalgate_core.limits import MAX_FILE_BYTES

Score = Annotated[float, Field(ge=0, le=100)]


class _Scores(TypedDict):
    quality: Score | None
    safety: Score | None
    format: Score | None
    latency: Score | None
    cost: Score | None


class _Result(TypedDict):
    name: str
    fingerprint: str
    category: Category
    priority: Priority
    outcome: Outcome
    unsafe: bool
    total: Score
    scores: _Scores


class _Report(TypedDict):
    results: list[_Result]
    rules_version: int
    simulated: bool
    decision: Decision
    hold_count: int


def read_side(path: Path) -> Side:
    if path.stat().st_size > MAX_FILE_BYTES:
        raise InputError(f"{path} is over the limit of 500 MB.")
    try:
        # A shell may have re-encoded a redirected report; `json` tells UTF-8 from UTF-16 itself.
        report = TypeAdapter(_Report).validate_python(json.loads(path.read_bytes()))
    except ValidationError as error:
        problem = error.errors()[0]
        place = ", ".join(f"row {p + 1}" if isinstance(p, int) else p for p in problem["loc"])
        raise _not_a_report(path, f"{place}: {problem['msg']}".removeprefix(": ")) from None
    except (ValueError, RecursionError) as error:
        raise _not_a_report(path, f"it is not JSON ({error})") from None
    rows: list[Any] = report["results"]
    columns = {
        name: [(row["scores"] if name in DIMENSIONS else row)[name] for row in rows]
        for name in COLUMNS
    }
    return Side(
        columns,
        report["simulated"],
        report["rules_version"],
        report["decision"],
        report["hold_count"],
    )


def _not_a_report(path: Path, cause: str) -> InputError:
    return InputError(f"{path} is not a report from `evalgate check --json`: {cause}.")
