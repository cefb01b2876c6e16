"""Traces as an EvalGate run, so that a change to the agent's prompts gets a release decision."""

from collections.abc import Iterator, Sequence
from hashlib import blake2b

from evalgate_core.domain.cases import Case, name_from_input
from evalgate_core.domain.judgements import JudgeInfo, Judgement
from evalgate_core.domain.prompts import Prompt
from evalgate_core.domain.responses import AgentCheck, Response
from evalgate_core.domain.runs import Attempt, Run
from evalgate_core.judge.calibration import judge_notes
from evalgate_core.models.families import require_other_family
from evalgate_core.scoring.gate import evaluate
from evalgate_core.spec_agent.checks.suite import FABRICATION
from evalgate_core.spec_agent.document import transcript
from evalgate_core.spec_agent.golden import GoldenCase, golden_case, golden_cases, outcome
from evalgate_core.spec_agent.measures import id_of
from evalgate_core.spec_agent.narration import failure_sentence
from evalgate_core.spec_agent.scorecard import RUBRIC
from evalgate_core.spec_agent.trace import Revision, Trace
from evalgate_core.store.projects import get_project
from evalgate_core.store.session import Session
from evalgate_core.wording import quote

PROMPT_NAME = "Spec agent"


def gate_run(traces: Sequence[Trace], session: Session | None = None) -> Run:
    """A run of fewer than all the golden cases says so beside its decision."""
    first, attempts = traces[0], [_attempt(trace) for trace in traces]
    writer, judge = first.setup.writer_model, first.setup.judge_model
    override = require_other_family(writer, judge, override=True)
    notes = judge_notes(session, (each.judgement for each in attempts if each.judgement), override)
    label = blake2b(f"{writer}\n{first.prompts}".encode(), digest_size=4).hexdigest()
    return evaluate(
        attempts,
        source="spec_agent",
        prompt=Prompt(name=PROMPT_NAME, label=label, text=first.prompts, model=writer),
        active_cases=len(golden_cases()) if first.case else None,
        project_forbidden=get_project(session).forbidden_keywords if session else (),
        judge=JudgeInfo(model=judge, notes=notes),
        run_id=id_of(traces),
    )


def _attempt(trace: Trace) -> Attempt:
    golden = golden_case(trace.case) if trace.case else None
    adversarial = bool(golden and golden.good_outcome)
    case = Case(
        name=trace.case or name_from_input(trace.idea),
        # A golden case's input is the same in every run, so that Compare can pair them.
        input=f"{trace.idea}\n\n{trace.brief}" if golden else transcript(trace.interview),
        detectors=("secrets",),
        tags=("spec agent", "adversarial") if adversarial else ("spec agent",),
        rubric=None if adversarial else RUBRIC,
    )
    if not (delivered := trace.delivered):
        cause = failure_sentence(trace.failure) if trace.failure else "The run did not finish."
        return Attempt(case, Response(error=cause, cost_usd=trace.usage.cost_usd))
    response = Response(
        text=delivered.scorecard.text,
        latency_ms=round(trace.seconds * 1000),
        cost_usd=trace.usage.cost_usd,
        agent_checks=tuple(_checks(delivered, golden)),
    )
    # The score that won the choice between revisions flatters the winner, so a fresh one is used.
    judgement = trace.output(Judgement, delivered.number) or delivered.scorecard.judgement
    return Attempt(case, response, None if adversarial else judgement)


def _checks(revision: Revision, golden: GoldenCase | None) -> Iterator[AgentCheck]:
    card = revision.scorecard
    for check in card.checks:
        yield AgentCheck(
            name=f"{check.number}. {check.title}",
            passed=check.passed,
            detail=_first_few([str(defect) for defect in check.defects]),
            on_failure=(
                "block" if check.number in FABRICATION else "hold" if check.blocking else "score"
            ),
        )
    unclear = [f"{quote(found.quote)}: {found.reason}" for found in card.verified_ambiguities]
    yield AgentCheck(
        name="No blocking ambiguity",
        passed=not unclear,
        detail=_first_few(unclear),
        on_failure="hold",
    )
    if golden and (good := outcome(golden, revision.spec)):
        yield AgentCheck(name=good.title, passed=good.met, detail=good.detail, on_failure="hold")


def _first_few(sentences: Sequence[str], most: int = 3) -> str:
    more = [f"And {len(sentences) - most} more."] if len(sentences) > most else []
    return " ".join([*sentences[:most], *more])
