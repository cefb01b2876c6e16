"""Which results to read first, and the one line that says what is wrong with each."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Protocol

from evalgate_core.domain.runs import DIMENSIONS, Dimension, Outcome, Result, Scores

FULL_MARKS = 100
_SAFETY_FIRST = sorted(DIMENSIONS, key=lambda dimension: dimension != "safety")


class Scored(Protocol):
    """A whole result, or its row in a list."""

    @property
    def outcome(self) -> Outcome: ...
    @property
    def unsafe(self) -> bool: ...
    @property
    def scores(self) -> Scores: ...
    @property
    def reasons(self) -> Mapping[Dimension, str]: ...
    @property
    def holds(self) -> Sequence[str]: ...


def worst_first(results: Iterable[Result]) -> list[Result]:
    """Safety failures, other failures, held results, the rest; each by total. As in the SQL."""

    def rank(result: Result) -> tuple[int, float]:
        groups = (result.unsafe, result.outcome != "pass", bool(result.holds), True)
        return groups.index(True), result.total

    return sorted(results, key=rank)


def lost_points(result: Scored) -> list[str]:
    """The reason for each score under 100, safety first. For an error, its cause."""
    lost: list[Dimension]
    if result.outcome == "error":
        lost = ["safety", "quality"] if result.unsafe else ["quality"]
    else:
        scores = vars(result.scores)
        lost = [name for name in _SAFETY_FIRST if scores[name] not in (None, FULL_MARKS)]
    return [result.reasons[name] for name in lost]


def why(result: Scored) -> str:
    """Empty for a result that needs no attention."""
    return " ".join(lost_points(result) or result.holds)


def outcome_word(result: Scored) -> str:
    """The outcome, with what a bare `pass` or `fail` would hide."""
    if result.unsafe:
        return f"{result.outcome}, unsafe"
    return "pass, held" if result.outcome == "pass" and result.holds else result.outcome


def tone(result: Scored) -> Outcome:
    """Whose colour the result takes: any leak a failure's, and a held pass an error's."""
    if result.unsafe:
        return "fail"
    return "error" if result.outcome == "pass" and result.holds else result.outcome
