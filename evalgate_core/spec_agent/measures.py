"""What the benchmark measures in each trace."""

from collections.abc import Sequence
from datetime import datetime
from hashlib import blake2b
from uuid import UUID

from evalgate_core.domain.fields import Record
from evalgate_core.domain.judgements import Judgement
from evalgate_core.judge.sampling import count_fabricated
from evalgate_core.spec_agent.checks.requirements import has_provenance
from evalgate_core.spec_agent.files import recordings
from evalgate_core.spec_agent.golden import Outcome, golden_case, outcome
from evalgate_core.spec_agent.narration import failure_sentence
from evalgate_core.spec_agent.scorecard import Scorecard
from evalgate_core.spec_agent.trace import Revision, Setup, Trace


class Grade(Record):
    """One revision in figures. `defects` are those of blocking checks."""

    score: float | None
    defects: int
    ambiguities: int
    requirements: int
    ungrounded: int


class Measured(Record):
    """One case that delivered a spec."""

    case: str
    delivered_revision: int
    before: Grade
    after: Grade
    lift: float | None
    fresh_lift: float | None
    coverage: float | None
    good_outcome: Outcome | None
    judge_quotes: int
    fabricated_quotes: int
    cost_usd: float | None
    seconds: float


class Benchmark(Record):
    """`failures` says, by case, why a step failed. `id` is also that of its EvalGate run."""

    id: UUID
    finished_at: datetime
    setup: Setup
    cases: tuple[Measured, ...]
    failures: dict[str, str]

    @property
    def ordinary(self) -> list[Measured]:
        return [each for each in self.cases if each.good_outcome is None]

    @property
    def adversarial(self) -> list[Measured]:
        return [each for each in self.cases if each.good_outcome is not None]


def measure(traces: Sequence[Trace]) -> Benchmark:
    return Benchmark(
        id=id_of(traces),
        finished_at=max(t.steps[-1].started_at if t.steps else t.created_at for t in traces),
        setup=traces[0].setup,
        cases=tuple(_measured(trace, final) for trace in traces if (final := trace.delivered)),
        failures={t.case or "": failure_sentence(step) for t in traces if (step := t.failure)},
    )


def recorded_benchmarks() -> list[Benchmark]:
    """One for each pairing of models among the recordings."""
    traces = recordings().values()
    setups = dict.fromkeys(trace.setup for trace in traces)
    return [measure([trace for trace in traces if trace.setup == setup]) for setup in setups]


def id_of(traces: Sequence[Trace]) -> UUID:
    """The same for the same work, so that saving it twice adds nothing."""
    work = sorted((str(trace.id), len(trace.steps)) for trace in traces)
    return UUID(bytes=blake2b(repr(work).encode(), digest_size=16).digest(), version=4)


def _measured(trace: Trace, delivered: Revision) -> Measured:
    case = golden_case(trace.case or "")
    cards = [s.output for s in trace.steps if s.model and isinstance(s.output, Scorecard)]
    fabricated, quotes = count_fabricated([c.judgement for c in cards] + trace.outputs(Judgement))
    spans = [ambiguity.span for card in cards for ambiguity in card.ambiguities]
    return Measured(
        case=case.name,
        delivered_revision=delivered.number,
        before=_grade(trace.revisions[0]),
        after=_grade(delivered),
        lift=trace.lift,
        fresh_lift=trace.fresh_lift,
        coverage=case.coverage(delivered.spec),
        good_outcome=outcome(case, delivered.spec),
        judge_quotes=quotes + len(spans),
        fabricated_quotes=fabricated + spans.count(None),
        cost_usd=trace.usage.cost_usd,
        seconds=trace.seconds,
    )


def _grade(revision: Revision) -> Grade:
    _, spec, card = revision
    return Grade(
        score=card.score,
        defects=card.check_defects,
        ambiguities=len(card.verified_ambiguities),
        requirements=len(spec.requirements),
        ungrounded=sum(not has_provenance(spec, each) for each in spec.requirements),
    )
