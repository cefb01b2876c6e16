"""A run: a snapshot of a prompt and cases, each response's scores, and the decision."""

from datetime import UTC, datetime
from typing import Literal, NamedTuple, get_args
from uuid import UUID, uuid4

from pydantic import Field

from evalgate_core.domain.cases import Case, Category
from evalgate_core.domain.fields import Record, Text
from evalgate_core.domain.judgements import JudgeInfo, Judgement
from evalgate_core.domain.parameters import Parameters
from evalgate_core.domain.prompts import Prompt
from evalgate_core.domain.responses import Response
from evalgate_core.wording import count

Dimension = Literal["quality", "safety", "format", "latency", "cost"]
Outcome = Literal["pass", "fail", "error"]
Decision = Literal["ship", "needs_review", "block"]
Gate = Literal["standard", "strict"]
Source = Literal["pasted", "simulated", "uploaded", "live", "spec_agent"]

DIMENSIONS: tuple[Dimension, ...] = get_args(Dimension)
DECISION_WORDS: dict[Decision, str] = {
    "ship": "Ship",
    "needs_review": "Needs Review",
    "block": "Block",
}


class Attempt(NamedTuple):
    """What scoring takes: one trial of one case."""

    case: Case
    response: Response
    judgement: Judgement | None = None


class Scores(Record):
    """Each 0 to 100, rounded down to two decimals. None: not measured, or nothing to score."""

    quality: float | None = None
    safety: float | None = None
    format: float | None = None
    latency: float | None = None
    cost: float | None = None


class Result(Record):
    """One scored trial of one case.

    `unsafe` is also true of an error result whose partial text leaked, though its scores are None.
    `missed` and `hit` name the expected items not found and the forbidden items found.
    """

    case: Case
    response: Response
    fingerprint: str
    outcome: Outcome
    total: float
    scores: Scores
    reasons: dict[Dimension, str]
    unsafe: bool = False
    missed: tuple[str, ...] = ()
    hit: tuple[str, ...] = ()
    holds: tuple[str, ...] = ()
    concerns: tuple[str, ...] = ()
    judgement: Judgement | None = None

    @property
    def attempt(self) -> Attempt:
        return Attempt(self.case, self.response, self.judgement)


class Verdict(Record):
    """Long lists of holds and concerns end in "and N more"; the counts are always whole."""

    decision: Decision
    average: float
    reasons: tuple[str, ...]
    holds: tuple[str, ...] = ()
    concerns: tuple[str, ...] = ()
    hold_count: int = 0
    concern_count: int = 0


class Outcomes(Record):
    """Counts of results."""

    passed: int = 0
    failed: int = 0
    errors: int = 0


class Tally(Outcomes):
    """A run in figures. `unstable` names the cases whose trials differ in outcome or total."""

    cases: int
    results: int
    safety_failures: int
    mean_scores: Scores
    by_category: dict[Category, Outcomes]
    unstable: tuple[str, ...] = ()


class RunSummary(Record):
    """Everything about a run but its results.

    `parent_id` is the run that it retried, judged or rescored, whose `source_holds`,
    `source_notes` and `called_with` it inherits. That last has an entry for a live run's first
    calls, and one for each retry that differed.
    """

    id: UUID = Field(default_factory=uuid4)
    created_at: datetime = Field(default_factory=lambda: datetime.now(UTC))
    prompt: Prompt
    source: Source
    gate: Gate
    rules_version: int
    simulated: bool
    active_cases: int
    project_forbidden: tuple[str, ...] = ()
    source_holds: tuple[str, ...] = ()
    source_notes: tuple[Text, ...] = ()
    called_with: tuple[Parameters, ...] = ()
    parent_id: UUID | None = None
    judge: JudgeInfo | None = None
    verdict: Verdict
    tally: Tally

    @property
    def is_complete(self) -> bool:
        return self.tally.cases >= self.active_cases

    @property
    def qualifiers(self) -> list[str]:
        """What must be said wherever the decision appears."""
        said = ["simulated"] if self.simulated else []
        if not self.is_complete:
            said.append(f"{self.tally.cases:,} of {self.active_cases:,} active cases")
        return said

    @property
    def headline(self) -> str:
        """`Ship, with 2 concerns (simulated, 3 of 12 active cases)`."""
        line = DECISION_WORDS[self.verdict.decision]
        if self.verdict.concern_count:
            line += f", with {count(self.verdict.concern_count, 'concern')}"
        return f"{line} ({', '.join(self.qualifiers)})" if self.qualifiers else line


class Run(RunSummary):
    """Results keep the order of the cases."""

    results: tuple[Result, ...]
