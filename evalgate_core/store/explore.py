"""Filtered views of saved runs, each bounded however many results the project holds."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any, Literal, NamedTuple
from uuid import UUID
from weakref import WeakKeyDictionary

from evalgate_core.analysis.records import Cell, Side
from evalgate_core.domain.fields import Record, Text
from evalgate_core.domain.runs import Dimension, Outcome, Result, RunSummary, Scores
from evalgate_core.store.errors import NotFoundError
from evalgate_core.store.runs import RUN_IS_GONE, read_result
from evalgate_core.store.session import Session

MOST_RUNS = 100
WINDOW_RESULTS = 50_000
MOST_TRIALS = 20

Show = Literal["unsafe", "fail", "error", "held", "pass"]

_summaries: WeakKeyDictionary[Session, dict[str, RunSummary]] = WeakKeyDictionary()


class Filters(Record):
    """The first five choose runs, the next three cases, and the rest single results."""

    run: UUID | None = None
    prompt: Text | None = None
    model: Text | None = None
    since: datetime | None = None
    until: datetime | None = None
    category: Text | None = None
    priority: Text | None = None
    tag: Text | None = None
    case: Text | None = None
    missed: Text | None = None
    hit: Text | None = None
    lost: Text | None = None
    search: Text | None = None
    show: Show | None = None

    @property
    def narrows_cases(self) -> bool:
        return bool(self.category or self.priority or self.tag)


class Choices(NamedTuple):
    prompts: list[str]
    models: list[str]
    tags: list[str]


class Runs(NamedTuple):
    """The newest of `total` matching runs. Their summaries lack the prompt's text and all lists."""

    newest: list[RunSummary]
    total: int

    def window(self) -> list[RunSummary]:
        """The newest runs whose results are few enough to read at once, and at least one."""
        size = 0
        for place, run in enumerate(self.newest):
            if (size := size + run.tally.results) > WINDOW_RESULTS and place:
                return self.newest[:place]
        return self.newest


class ResultLine(Record):
    """A result in a list. `response` is only its start."""

    run_id: UUID
    position: int
    name: str
    trial: int
    response: str
    outcome: Outcome
    unsafe: bool
    total: float
    scores: Scores
    reasons: dict[Dimension, str]
    holds: tuple[str, ...]
    judge_score: float | None
    judge_status: str | None


class ResultPage(NamedTuple):
    """`searched_to` is set when the search stopped early, at a run of that time."""

    lines: list[ResultLine]
    runs: dict[UUID, RunSummary]
    next: dict[str, Any] | None
    searched_to: datetime | None


def filter_choices(session: Session) -> Choices:
    return Choices(**session.call_with_retries("explore_choices"))


def find_runs(session: Session, filters: Filters | None = None, most: int = MOST_RUNS) -> Runs:
    """The database says which runs match, and sends only the summaries that this sign-in lacks."""
    known = _summaries.get(session, {})
    found = session.call_with_retries(
        "explore_runs", filters=_given(filters), most=most, known=list(known)
    )
    newest = {
        stamp: RunSummary.model_validate(summary) if summary else known[stamp]
        for stamp, summary in found["runs"]
    }
    # Replaced and never changed, since a sign-in's tabs read it from several threads.
    _summaries[session] = known | newest if len(known) <= 2 * MOST_RUNS else newest
    return Runs(list(newest.values()), found["total"])


def find_results(
    session: Session, filters: Filters, after: dict[str, Any] | None = None, limit: int = 50
) -> ResultPage:
    """Newest run first, and worst first within a run."""
    page = session.call_with_retries(
        "explore_results",
        filters=_given(filters),
        after=after,
        page_size=limit,
        budget=2 * WINDOW_RESULTS,
    )
    return ResultPage(
        [ResultLine(**row) for row in page["rows"]],
        {run.id: run for run in map(RunSummary.model_validate, page["runs"])},
        page["next"],
        datetime.fromisoformat(page["searched_to"]) if page["searched_to"] else None,
    )


def case_trials(session: Session, run_id: UUID, name: str) -> list[Result]:
    """The worst trials first. Empty if the run does not have the case."""
    rows = session.call_with_retries(
        "explore_case", target=run_id, wanted_name=name, most=MOST_TRIALS
    )
    return [read_result(row) for row in rows]


def category_sums(
    session: Session, runs: Sequence[RunSummary], filters: Filters
) -> list[dict[str, Any]]:
    return list(session.call_with_retries("explore_sums", **_window(runs, filters)))


def spending(
    session: Session, runs: Sequence[RunSummary], filters: Filters, shares: Sequence[float]
) -> list[dict[str, Any]]:
    """Each run's percentiles of latency and cost, and its mean cost."""
    window = _window(runs, filters)
    return list(session.call_with_retries("explore_spending", **window, shares=shares))


def common_keywords(
    session: Session, runs: Sequence[RunSummary], filters: Filters, most: int = 10
) -> dict[Literal["missed", "hit"], list[dict[str, Any]]]:
    return dict(session.call_with_retries("explore_keywords", **_window(runs, filters), most=most))


def worst_cases(
    session: Session, runs: Sequence[RunSummary], filters: Filters, most: int
) -> list[str]:
    window = _window(runs, filters)
    return list(session.call_with_retries("explore_worst_cases", **window, most=most))


def history(session: Session, runs: Sequence[RunSummary], names: Sequence[str]) -> list[Cell]:
    cells = session.call_with_retries("explore_history", ids=[run.id for run in runs], names=names)
    return [Cell(**cell | {"run_id": UUID(cell["run_id"])}) for cell in cells]


def default_baseline(session: Session, candidate: UUID) -> UUID | None:
    found = session.call_with_retries("default_baseline", candidate=candidate)
    return UUID(found) if found else None


def comparison_side(session: Session, run: RunSummary) -> Side:
    columns = session.call_with_retries("comparison_columns", target=run.id)
    if columns["name"] is None:
        raise NotFoundError(RUN_IS_GONE)
    return Side(
        columns, run.simulated, run.rules_version, run.verdict.decision, run.verdict.hold_count
    )


def _given(filters: Filters | None) -> dict[str, Any]:
    return filters.model_dump(exclude_none=True) if filters else {}


def _window(runs: Sequence[RunSummary], filters: Filters) -> dict[str, Any]:
    return {
        "ids": [run.id for run in runs],
        "in_category": filters.category,
        "in_priority": filters.priority,
        "with_tag": filters.tag,
    }
