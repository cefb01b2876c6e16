"""A stored job as one app process has it. The database's claim lets only one process work on it."""

import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from threading import Event, Thread
from uuid import UUID, uuid4

from evalgate_core.domain.runs import Attempt
from evalgate_core.errors import EvalGateError, InputError
from evalgate_core.judge.job import Job
from evalgate_core.judge.plan import Plan
from evalgate_core.models.calls import INTERRUPTED
from evalgate_core.store import live
from evalgate_core.store.prompts import list_prompts
from evalgate_core.store.runs import save_run
from evalgate_core.store.session import Session

RENEW_SECONDS = 2


class Task:
    """Running here, running `elsewhere`, saved, or stopped with a `message` that says why."""

    def __init__(self, plan: Plan, size: int) -> None:
        self.job = Job(plan, ())
        self.running = self.saved = False
        self.elsewhere: live.StoredJob | None = None
        self.message = INTERRUPTED
        self._size = size
        self._holder = uuid4()
        self._read_at: str | None = None
        self._unkept: dict[int, Attempt] = {}

    def begin(self, session: Session, attempts: Sequence[Attempt]) -> None:
        job = self.job = Job(self.job.plan, attempts)
        job.connect(session.email)
        self._claim(session).begin(job.plan.model_dump_json(), self._size)
        with ExitStack() as held:
            held.enter_context(self._holding(session, job)).keep(dict(enumerate(attempts)))
            self._start(session, held.pop_all())

    def resume(self, session: Session, cap_usd: float | None) -> None:
        job = Job(self.job.plan.model_copy(update={"cap_usd": cap_usd}), ())
        with ExitStack() as held:
            self._catch_up(held.enter_context(self._holding(session, job)), job)
            job.connect(session.email)
            self._start(session, held.pop_all())

    def save_as_it_is(self, session: Session) -> None:
        job = Job(self.job.plan, ())
        with self._holding(session, job) as claim:
            self._catch_up(claim, job)
            self._save(session)

    def discard(self, session: Session) -> None:
        self._claim(session).close()

    def follow(self, session: Session, stored: live.StoredJob) -> bool:
        """Takes in what other processes have done. False if the job has lost some of its cases."""
        is_own = stored.holder == self._holder
        self.elsewhere = stored if stored.is_claimed and not is_own else None
        is_known = (is_own and self.job.attempts) or stored.claimed_until == self._read_at
        if is_known or self.elsewhere:
            return True
        attempts = live.kept_attempts(session, stored.id)
        if len(attempts) < self._size:
            return False
        self.job, self._read_at = Job(self.job.plan, attempts), stored.claimed_until
        self.message = stored.stopped or INTERRUPTED
        return True

    def _claim(self, session: Session) -> live.Claim:
        return live.Claim(session, self.job.plan.id, self._holder)

    @contextmanager
    def _holding(self, session: Session, job: Job) -> Iterator[live.Claim]:
        """The job starts no call past the time to which the claim is known to be renewed."""
        claim, stop, released = self._claim(session), job.caller.stop, Event()

        def renew() -> None:
            while not released.wait(RENEW_SECONDS):
                until = time.time() + live.CLAIM_SECONDS
                with suppress(EvalGateError):
                    if claim.renew():
                        job.cancel()
                    stop.at = until

        stop.at = time.time() + live.CLAIM_SECONDS
        claim.take()
        self.elsewhere = None
        Thread(target=renew, daemon=True).start()
        try:
            yield claim
        finally:
            released.set()
            with suppress(EvalGateError):  # Then it expires.
                claim.release(self.message)

    def _catch_up(self, claim: live.Claim, job: Job) -> None:
        """Reads what any process has kept, and fills its gaps with what this one could not keep."""
        job.attempts = live.kept_attempts(claim.session, claim.job_id)
        if len(job.attempts) < self._size:
            raise InputError("This run broke off before its first call. Start it again.")
        unanswered, unjudged = set(job.unanswered), set(job.unjudged)
        missed = {
            n: attempt
            for n, attempt in self._unkept.items()
            if n in unanswered or (n in unjudged and attempt.response == job.attempts[n].response)
        }
        claim.keep(missed)
        self._unkept = {}
        job.attempts = [missed.get(n, attempt) for n, attempt in enumerate(job.attempts)]
        self.job = job

    def _start(self, session: Session, held: ExitStack) -> None:
        self.running, self.message = True, INTERRUPTED
        Thread(target=self._work, args=(session, held), daemon=True).start()

    def _work(self, session: Session, held: ExitStack) -> None:
        def keep(arrived: dict[int, Attempt]) -> None:
            self._unkept |= arrived
            self._claim(session).keep(self._unkept)
            self._unkept = {}

        try:
            with held:
                try:
                    if halt := self.job.run(keep):
                        self.message = halt.message
                    else:
                        self.job.stage = "Saving"
                        # Another process may have taken over, and its answers are the run's.
                        self._claim(session).renew()
                        self._save(session)
                except EvalGateError as error:
                    self.message = str(error)
        finally:
            self.running = False

    def _save(self, session: Session) -> None:
        """The run has the job's id, so it is saved once however often this is tried."""
        # Archiving the version meanwhile must not cost the user what they paid for.
        save_run(session, self.job.decide(session), if_runnable(session, self.job.plan.prompt_id))
        self.saved = True
        self._claim(session).close()


def if_runnable(session: Session, prompt_id: UUID | None) -> UUID | None:
    runnable = list_prompts(session, statuses=("active", "draft")) if prompt_id else []
    return prompt_id if any(version.id == prompt_id for version in runnable) else None
