"""The work of each step. Each reads the trace so far, and returns its output and what it used."""

from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from evalgate_core.domain.fields import is_blank
from evalgate_core.judge.library import built_in
from evalgate_core.judge.sampling import Judged, judge
from evalgate_core.models.endpoint import Endpoint
from evalgate_core.models.replies import ModelError, Usage
from evalgate_core.models.structured import ask_for
from evalgate_core.spec_agent import decisions, prompts, writing
from evalgate_core.spec_agent.checks.suite import run_checks
from evalgate_core.spec_agent.contracts import Answer, Part, Question, Spec, Turn
from evalgate_core.spec_agent.document import spec_text
from evalgate_core.spec_agent.scorecard import RUBRIC, Scorecard
from evalgate_core.spec_agent.trace import InterviewOver, Output, StepName, Trace


class Done(NamedTuple):
    output: Output
    usage: Usage = Usage()


@dataclass(frozen=True)
class Agent:
    """The writer and the simulated user are at `endpoint`, and the judge at `judge_endpoint`."""

    endpoint: Endpoint
    judge_endpoint: Endpoint

    def do(self, name: StepName, trace: Trace, revision: int) -> Done:
        match name:
            case "interview":
                return self._ask(trace)
            case "answer":
                return self._answer(trace)
            case "requirements" | "prd" | "stories" | "prototype":
                return self._write(trace, name)
            case "evaluate":
                return self._evaluate(trace)
            case "router":
                left = trace.setup.max_revisions - revision
                return Done(decisions.route(trace.revisions[revision].scorecard, left))
            case "critique":
                return Done(decisions.critique(trace.revisions[revision]))
            case "finalize":
                return Done(decisions.choose(trace.revisions))
            case "rejudge":
                judged = self._judge(trace, trace.revisions[revision].spec)
                return Done(judged.judgement, judged.usage)

    def _ask(self, trace: Trace) -> Done:
        asked = len(trace.interview) // 2
        if asked >= trace.setup.max_questions:
            return Done(InterviewOver(ended_by="agent"))
        messages = writing.question_messages(trace)
        reply, usage = ask_for(Question, self.endpoint, trace.setup.writer_model, messages)
        # An idea alone is never enough, whatever the model thinks.
        if (asked and reply.enough) or is_blank(reply.question):
            return Done(InterviewOver(ended_by="agent"), usage)
        return Done(Turn(id=len(trace.interview) + 1, speaker="agent", text=reply.question), usage)

    def _answer(self, trace: Trace) -> Done:
        model = trace.setup.user_model or trace.setup.writer_model
        reply, usage = ask_for(Answer, self.endpoint, model, writing.answer_messages(trace))
        return Done(Turn(id=len(trace.interview) + 1, speaker="user", text=reply.answer), usage)

    def _write(self, trace: Trace, part: Part) -> Done:
        if kept := writing.still_good(trace, part):
            return Done(kept)
        shape, hints = writing.TASKS[part].shape, writing.part_hints(trace, part)
        ask = partial(ask_for, shape, self.endpoint, trace.setup.writer_model, hints=hints)
        written, usage = ask(writing.part_messages(trace, part))
        if not writing.mends_nothing(trace, part, written):
            return Done(written, usage)
        # A small model copies any draft that it is shown, so it gets one try without it.
        try:
            rewritten, more = ask(writing.part_messages(trace, part, with_draft=False))
        except ModelError as error:
            error.usage += usage
            raise
        return Done(min(rewritten, written, key=partial(writing.flaws, trace, part)), usage + more)

    def _evaluate(self, trace: Trace) -> Done:
        spec = trace.spec(trace.revision)
        assert spec, "the graph evaluates only after all four parts are written"
        for earlier in trace.revisions:
            if earlier.spec == spec:
                return Done(earlier.scorecard)  # Judging it again would pass noise off as lift.
        judged = self._judge(trace, spec)
        card = Scorecard(
            checks=run_checks(spec),
            text=spec_text(spec),
            judgement=judged.judgement,
            ambiguities=judged.findings,
        )
        return Done(card, judged.usage)

    def _judge(self, trace: Trace, spec: Spec) -> Judged:
        judged = judge(
            self.judge_endpoint,
            trace.setup.judge_model,
            built_in()[RUBRIC],
            spec_text(spec),
            context="The user said: " + " ".join(spec.user_turns.values()),
            find=prompts.AMBIGUITIES,
        )
        # A judge that never answered has said nothing about the spec, so the step can be retried.
        if not judged.usage.calls:
            raise ModelError(judged.judgement.problems[0])
        return judged
