"""Carries out a plan: fetches the responses that are wanted, then has them judged."""

from collections.abc import Callable, Sequence

from evalgate_core.domain.cases import Case
from evalgate_core.domain.fields import is_blank
from evalgate_core.domain.judgements import JudgeInfo
from evalgate_core.domain.runs import Attempt, Run
from evalgate_core.domain.tools import ToolCall
from evalgate_core.errors import InputError
from evalgate_core.judge.plan import REOPENED, Plan
from evalgate_core.judge.sampling import judge
from evalgate_core.models.access import open_endpoint
from evalgate_core.models.calls import Caller, Halt
from evalgate_core.models.endpoint import Endpoint
from evalgate_core.models.replies import Usage
from evalgate_core.models.responding import is_wanted, respond
from evalgate_core.models.template import messages_for, require_variables
from evalgate_core.scoring.gate import evaluate
from evalgate_core.store.session import Session
from evalgate_core.wording import count

Keep = Callable[[dict[int, Attempt]], None]


class Job:
    """Does only what its attempts still lack, so a job that broke off is resumed by running it."""

    _writer: Endpoint
    _judge: Endpoint

    def __init__(self, plan: Plan, attempts: Sequence[Attempt]) -> None:
        self.plan = plan
        self.attempts = list(attempts)
        self.caller = Caller(plan.workers, plan.cap_usd)
        self.stage, self.done, self.total = "Starting", 0, 0
        self.errors = 0

    @property
    def unanswered(self) -> list[int]:
        return [
            n for n, attempt in enumerate(self.attempts) if self.plan.fetches and is_wanted(attempt)
        ]

    @property
    def unjudged(self) -> list[int]:
        if not (judging := self.plan.judging):
            return []
        return [
            n
            for n, one in enumerate(self.attempts)
            if (not one.judgement or REOPENED in one.judgement.problems)
            and not one.response.error
            and (one.response.tool_calls or not is_blank(one.response.text))
            and judging.rubric_for(one)
        ]

    @property
    def progress(self) -> str:
        reached = f"{self.stage}: {self.done:,} of {self.total:,}"
        if self.errors:
            reached += f", {count(self.errors, 'error')}"
        return f"{reached}, {self.caller.spending}" if self.done else reached

    def connect(self, email: str | None) -> None:
        """Refuses everything that can be known to fail, before any call is paid for."""
        prompt = self.plan.prompt
        if unanswered := self.unanswered:
            self._writer = open_endpoint("model", email)
            self._writer.on_lost = self.caller.charge_lost
            if is_blank(prompt.model):
                raise InputError("Name the model that answers (--model). See `evalgate models`.")
            require_variables(prompt.text, (self.attempts[n].case for n in unanswered))
            self._writer.require_model(prompt.model)
        if self.plan.judging:
            self._judge = open_endpoint("judge", email)
            self._judge.on_lost = self.caller.charge_lost
            self._judge.require_model(self.plan.judging.model)

    def run(self, keep: Keep) -> Halt | None:
        """Hands each answer to `keep` as it arrives. Returns why it stopped short, if it did."""
        self._each("Calling the model", self.unanswered, self._respond, keep)
        if self.plan.judging and not self.caller.halted:
            self._each("Judging", self.unjudged, self._rate, keep)
        return self.caller.halted if self.unanswered or self.unjudged else None

    def cancel(self) -> None:
        self.caller.halt(Halt("cancelled", "The run was cancelled."))

    def judge_info(self, session: Session | None) -> JudgeInfo | None:
        if not (judging := self.plan.judging):
            return None
        from evalgate_core.judge.calibration import judge_notes

        judgements = (attempt.judgement for attempt in self.attempts if attempt.judgement)
        notes = judge_notes(session, judgements, judging.override)
        return JudgeInfo(model=judging.model, rubric=judging.run_rubric, notes=notes)

    def decide(self, session: Session | None) -> Run:
        """What was not called is an error result, and what was not judged is a hold."""
        plan = self.plan
        return evaluate(
            self.attempts,
            source=plan.source,
            prompt=plan.prompt,
            gate=plan.gate,
            active_cases=plan.active_cases,
            project_forbidden=plan.project_forbidden,
            judge=self.judge_info(session),
            parent_id=plan.parent_id,
            run_id=plan.id,
            holds=plan.holds,
            notes=plan.notes,
            called_with=plan.all_parameters,
        )

    def _each(
        self,
        stage: str,
        positions: list[int],
        call: Callable[[Attempt], tuple[Attempt, Usage]],
        keep: Keep,
    ) -> None:
        def note(arrived: dict[int, Attempt]) -> None:
            for position, attempt in arrived.items():
                self.attempts[position] = attempt
                self.errors += bool(attempt.response.error)
            self.done += len(arrived)
            keep(arrived)

        self.stage, self.done, self.total = stage, 0, len(positions)
        self.errors = 0
        self.caller.call_each(positions, lambda position: call(self.attempts[position]), note)

    def _respond(self, attempt: Attempt) -> tuple[Attempt, Usage]:
        plan = self.plan
        return respond(self._writer, plan.prompt, plan.parameters, attempt, self.caller.stop)

    def _rate(self, attempt: Attempt) -> tuple[Attempt, Usage]:
        judging, response = self.plan.judging, attempt.response
        rubric = judging.rubric_for(attempt) if judging else None
        assert judging and rubric
        judged = judge(
            self._judge,
            judging.model,
            rubric,
            rated_text(response.text, response.tool_calls),
            context=rated_context(self.plan.prompt.text, attempt.case),
            stop=self.caller.stop,
        )
        judgement = judged.judgement
        if earlier := attempt.judgement:
            both = zip(earlier.ratings, judgement.ratings, strict=True)
            ratings = tuple(new if old.score is None else old for old, new in both)
            judgement = judgement.model_copy(update={"ratings": ratings})
        return attempt._replace(judgement=judgement), judged.usage


def rated_text(text: str, tool_calls: Sequence[ToolCall]) -> str:
    """A response as the judge, and a person who labels it, read it."""
    return "\n".join([text, *(f"Tool call: {call}" for call in tool_calls)])


def rated_context(prompt: str, case: Case) -> str:
    """What the writer was told."""
    messages = messages_for(prompt, case)
    return "\n\n".join(f"{message['role']}: {message['content']}" for message in messages)
