"""The record of a run: its steps in order. The interview and every revision are read from them.

A trace is also the checkpoint. The graph continues any trace from where it stops, and any prefix
of a trace is a trace, which is all that a replay needs.
"""

from datetime import UTC, datetime
from typing import Literal, NamedTuple, Self, TypeVar
from uuid import UUID, uuid4

from pydantic import Field, model_validator

from evalgate_core.domain.fields import Figure, FilledText, Record, Text
from evalgate_core.domain.judgements import Judgement
from evalgate_core.models.replies import Usage
from evalgate_core.spec_agent.contracts import Prd, Prototype, Requirements, Spec, Stories, Turn
from evalgate_core.spec_agent.scorecard import Defect, Scorecard

MAX_QUESTIONS = 20
MAX_REVISIONS = 10

StepName = Literal[
    "interview",
    "answer",
    "requirements",
    "prd",
    "stories",
    "prototype",
    "evaluate",
    "router",
    "critique",
    "finalize",
    "rejudge",
]
STAGES: tuple[tuple[StepName, ...], ...] = (
    ("requirements",),
    ("prd",),
    ("stories", "prototype"),
    ("evaluate",),
    ("router",),
)


class InterviewOver(Record):
    ended_by: Literal["agent", "user"]


class Route(Record):
    choice: Literal["repair", "finalize"]
    reason: Text


class Critique(Record):
    defects: tuple[Defect, ...]


class Delivery(Record):
    revision: int
    reason: Text


Output = (
    Turn
    | InterviewOver
    | Requirements
    | Prd
    | Stories
    | Prototype
    | Scorecard
    | Route
    | Critique
    | Delivery
    | Judgement
)
Kind = TypeVar("Kind", bound=Record)


class Step(Record):
    """Revision 0 is the first draft. A step has an output or an error, and no model if none ran."""

    name: StepName
    revision: int = 0
    started_at: datetime = Field(default_factory=lambda: datetime.now(UTC))
    seconds: Figure = 0
    model: Text | None = None
    usage: Usage = Field(default_factory=Usage)
    output: Output | None = None
    error: Text | None = None


class Setup(Record):
    """Who takes part, and the limits. With no `user_model`, a person answers the interview."""

    writer_model: FilledText
    judge_model: FilledText
    user_model: FilledText | None = None
    max_questions: int = Field(default=3, ge=0, le=MAX_QUESTIONS)
    max_revisions: int = Field(default=1, ge=0, le=MAX_REVISIONS)
    allow_same_family: bool = False

    def model_for(self, step: StepName) -> str | None:
        if step in ("evaluate", "rejudge"):
            return self.judge_model
        return self.user_model if step == "answer" else self.writer_model


class Revision(NamedTuple):
    number: int
    spec: Spec
    scorecard: Scorecard


class Trace(Record):
    """`prompts` is the text of the agent's prompts when the run began."""

    id: UUID = Field(default_factory=uuid4)
    created_at: datetime = Field(default_factory=lambda: datetime.now(UTC))
    idea: FilledText
    case: Text | None = None
    brief: Text = ""
    setup: Setup
    prompts: Text
    steps: tuple[Step, ...] = ()

    @model_validator(mode="after")
    def _hangs_together(self) -> Self:
        graded = len(self.outputs(Scorecard))
        chosen = {delivery.revision for delivery in self.outputs(Delivery)}
        chosen |= {step.revision for step in self.steps if isinstance(step.output, Route)}
        if len(self.revisions) < graded or not chosen <= set(range(graded)):
            raise ValueError("its steps grade or deliver a revision that they never wrote")
        return self

    def then(self, *steps: Step) -> Self:
        return self.model_copy(update={"steps": self.steps + steps})

    def first(self, count: int) -> Self:
        return self.model_copy(update={"steps": self.steps[:count]})

    def outputs(self, kind: type[Kind]) -> list[Kind]:
        return [step.output for step in self.steps if isinstance(step.output, kind)]

    def output(self, kind: type[Kind], revision: int) -> Kind | None:
        for step in self.steps:
            if step.revision == revision and isinstance(step.output, kind):
                return step.output
        return None

    @property
    def interview(self) -> tuple[Turn, ...]:
        return (Turn(id=1, speaker="user", text=self.idea), *self.outputs(Turn))

    @property
    def has_open_question(self) -> bool:
        return self.interview[-1].speaker == "agent" and not self.outputs(InterviewOver)

    @property
    def waits_for_person(self) -> bool:
        return self.has_open_question and self.setup.user_model is None

    @property
    def revision(self) -> int:
        """The revision being written or graded. Each critique opens a new one."""
        return len(self.outputs(Critique))

    def spec(self, revision: int) -> Spec | None:
        """None until all four parts of that revision are written."""
        written, prd = self.output(Requirements, revision), self.output(Prd, revision)
        stories, prototype = self.output(Stories, revision), self.output(Prototype, revision)
        if not (written and prd and stories and prototype):
            return None
        return Spec(
            interview=self.interview,
            requirements=written.requirements,
            prd=prd,
            stories=stories.stories,
            prototype=prototype,
        )

    @property
    def revisions(self) -> list[Revision]:
        """Those that have been graded."""
        cards = enumerate(self.outputs(Scorecard))
        return [Revision(n, spec, card) for n, card in cards if (spec := self.spec(n))]

    @property
    def delivered(self) -> Revision | None:
        deliveries = self.outputs(Delivery)
        return self.revisions[deliveries[0].revision] if deliveries else None

    def last_step(self, revision: int) -> StepName:
        route = self.output(Route, revision)
        return "critique" if route and route.choice == "repair" else "finalize"

    @property
    def due(self) -> list[StepName]:
        """The steps that come next: two where the graph forks, and none once it has delivered."""
        if not self.outputs(InterviewOver):
            return ["answer" if self.has_open_question else "interview"]
        now = self.revision
        done = {step.name for step in self.steps if step.revision == now and step.output}
        for stage in (*STAGES, (self.last_step(now),)):
            if missing := [name for name in stage if name not in done]:
                return missing
        return []

    @property
    def failure(self) -> Step | None:
        """The step that failed, unless a later attempt at it has succeeded."""
        latest = {(step.name, step.revision): step for step in self.steps}
        return next((step for step in latest.values() if step.error), None)

    @property
    def own_steps(self) -> list[Step]:
        """Without the benchmark's fresh judging, which a user would not pay or wait for."""
        return [step for step in self.steps if step.name != "rejudge"]

    @property
    def usage(self) -> Usage:
        return sum((step.usage for step in self.own_steps), Usage())

    @property
    def seconds(self) -> float:
        """The time in which some step was running: overlaps count once, and pauses not at all."""
        total = covered_until = 0.0
        for start, seconds in sorted((s.started_at.timestamp(), s.seconds) for s in self.own_steps):
            total += max(0, start + seconds - max(start, covered_until))
            covered_until = max(covered_until, start + seconds)
        return round(total, 3)

    @property
    def lift(self) -> float | None:
        """The delivered score minus the first draft's. None if any revision is unscored."""
        scores = [each.scorecard.score for each in self.revisions]
        if not (delivered := self.delivered) or None in scores:
            return None
        return _gain(scores[0], delivered.scorecard.score)

    @property
    def fresh_lift(self) -> float | None:
        """The same from a fresh judging of both, which had no part in the choice between them."""
        if not (delivered := self.delivered) or not delivered.number:
            return self.lift
        first, last = self.output(Judgement, 0), self.output(Judgement, delivered.number)
        return _gain(first.mean, last.mean) if first and last else None


def _gain(before: float | None, after: float | None) -> float | None:
    return None if before is None or after is None else round(after - before, 9)


def revision_name(number: int) -> str:
    return f"revision {number}" if number else "the first draft"
