"""What `check --live` and `check --judge-model` do: call models, and lose no answer."""

import signal
import time
from collections.abc import Sequence
from pathlib import Path

from pydantic import ValidationError

from evalgate_core.cli.journal import Journal
from evalgate_core.cli.terminal import say
from evalgate_core.domain.cases import Case
from evalgate_core.domain.parameters import Parameters
from evalgate_core.domain.prompts import Prompt
from evalgate_core.domain.runs import Attempt, Run
from evalgate_core.errors import EvalGateError, InputError, explain
from evalgate_core.judge import library
from evalgate_core.judge.job import Job
from evalgate_core.judge.plan import Judging, Plan, plan_judging
from evalgate_core.models.responding import errors_wanted_again, is_wanted, wanted
from evalgate_core.store.session import Session
from evalgate_core.wording import count

SECONDS_BETWEEN_REPORTS = 2


class ModelWork:
    """Construct it, `run` it, and say when its run was `delivered`."""

    def __init__(
        self,
        prompt: Prompt,
        cases: Sequence[Case],
        given: Sequence[Attempt] | None,
        session: Session | None,
        *,
        workers: int,
        trials: int = 1,
        judge_model: str | None = None,
        rubric: str | None = None,
        allow_same_family: bool = False,
        temperature: float | None = None,
        max_tokens: int | None = None,
        max_cost: float | None = None,
        project_forbidden: tuple[str, ...] = (),
    ) -> None:
        """With no responses `given`, the model is asked for them. Nothing is paid for yet."""
        attempts = wanted(cases, trials) if given is None else given
        fields = {
            "fetches": given is None,
            "prompt": prompt,
            "parameters": {"temperature": temperature, "max_tokens": max_tokens},
            "workers": workers,
            "cap_usd": max_cost,
            "project_forbidden": project_forbidden,
        }
        if judge_model:
            fields["judging"] = _judging(
                judge_model, prompt, attempts, session, rubric, allow_same_family
            )
        try:
            self.job = Job(Plan.model_validate(fields), attempts)
        except ValidationError as error:
            raise InputError(explain(error)) from None
        self.job.connect(email=None)
        self._journal = Journal(self.job)
        self._reported_at = 0.0

    def run(self, *, retry_errors: bool = False) -> list[Attempt]:
        """At the cap, what was not called is left as error results. Any other halt raises."""
        job = self.job
        self._resume(retry_errors)
        usual = signal.getsignal(signal.SIGINT)

        def interrupt(*_: object) -> None:
            say("Waiting for the calls in flight, which are paid for. Ctrl-C again leaves them.")
            signal.signal(signal.SIGINT, signal.SIG_DFL)
            job.cancel()

        signal.signal(signal.SIGINT, interrupt)
        try:
            halt = job.run(self._keep)
        finally:
            signal.signal(signal.SIGINT, usual)
        if halt and halt.kind != "cap":
            kept = self._journal.unfinished.exists()
            resume = " The answers so far are kept: the same command goes on from them."
            raise EvalGateError(halt.message + (resume if kept else ""))
        if halt:
            say(f"{halt.message} The same command with a higher --max-cost goes on from here.")
        return job.attempts

    @property
    def called_with(self) -> tuple[Parameters, ...]:
        return self._journal.called_with

    def delivered(self, run: Run) -> None:
        """Call it once the run is written or saved."""
        if self.job.caller.halted and (self.job.unanswered or self.job.unjudged):
            return  # Stopped at the cap: the next run goes on from these answers.
        has_errors = bool(
            (run.tally.errors and self.job.plan.fetches)
            or self.job.unjudged
            or any(map(_is_unscored, self.job.attempts))
        )
        self._journal.close(has_errors=has_errors)
        if has_errors:
            say("The same command with --retry-errors repeats only the calls that failed.")

    def _resume(self, retry_errors: bool) -> None:
        job, journal = self.job, self._journal
        kept = journal.read(journal.unfinished, job.attempts)
        if retry_errors and not kept:
            if not journal.with_errors.exists():
                raise InputError(
                    "--retry-errors found no earlier run of this command that ended with errors."
                )
            kept = journal.read(journal.with_errors, job.attempts)
            if judging := job.plan.judging:
                kept = {n: judging.reopened(attempt) for n, attempt in kept.items()}
            if job.plan.fetches:
                again = errors_wanted_again(kept.values(), job.plan.project_forbidden)
                kept = dict(zip(kept, again, strict=True))
                if any(map(is_wanted, again)):
                    journal.called_with = job.plan.parameters.after(journal.called_with)
            journal.keep(kept)
        elif kept:
            say(f"Going on from {count(len(kept), 'answer')} kept in {journal.unfinished}.")
        job.attempts = [kept.get(n, attempt) for n, attempt in enumerate(job.attempts)]

    def _keep(self, arrived: dict[int, Attempt]) -> None:
        self._journal.keep(arrived)
        now = time.monotonic()
        if self.job.done == self.job.total or now - self._reported_at > SECONDS_BETWEEN_REPORTS:
            self._reported_at = now
            say(self.job.progress)


def _is_unscored(attempt: Attempt) -> bool:
    return attempt.judgement is not None and attempt.judgement.status == "unscored"


def _judging(
    model: str,
    prompt: Prompt,
    attempts: Sequence[Attempt],
    session: Session | None,
    rubric: str | None,
    allow_same_family: bool,
) -> Judging:
    known = library.latest(session)
    from_file = None
    if rubric and rubric not in known and (Path(rubric).suffix or Path(rubric).exists()):
        from_file = library.read_rubric(Path(rubric))
        rubric = from_file.name
        known[rubric] = from_file
    judging = plan_judging(
        model, prompt.model, attempts, known, rubric, allow_same_family=allow_same_family
    )
    if session and from_file:
        library.save_rubric(session, from_file)
    return judging
