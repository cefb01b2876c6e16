"""The answers of a live or judged run that is not yet saved, and who may add to them."""

import json
from collections.abc import Mapping
from typing import Any, NamedTuple
from uuid import UUID

from pydantic import TypeAdapter

from evalgate_core.domain.fields import Record
from evalgate_core.domain.runs import Attempt
from evalgate_core.store.session import Session, batches

ATTEMPTS_A_REQUEST = 2000
CLAIM_SECONDS = 20
_ATTEMPT = TypeAdapter(Attempt)


class StoredJob(Record):
    """`holder` has its claim, or had it last. `stopped` is why it let go, unless it crashed."""

    id: UUID
    plan: str
    size: int
    holder: UUID
    claimed_until: str
    is_claimed: bool
    cancelling: bool
    stopped: str | None


class Claim(NamedTuple):
    """One party's right to work on a job. Using it raises `ConflictError` if another has it."""

    session: Session
    job_id: UUID
    holder: UUID

    def begin(self, plan: str, size: int) -> None:
        self._call("begin_live_job", seconds=CLAIM_SECONDS, job_plan=plan, job_size=size)

    def take(self) -> None:
        self._call("claim_live_job", seconds=CLAIM_SECONDS)

    def renew(self) -> bool:
        """Returns whether somebody has asked to cancel the job."""
        return bool(self._call("renew_live_job", seconds=CLAIM_SECONDS))

    def release(self, reason: str) -> None:
        self._call("release_live_job", reason=reason)

    def keep(self, attempts: Mapping[int, Attempt]) -> None:
        rows = (
            {"position": n, "attempt": _ATTEMPT.dump_json(one, exclude_defaults=True).decode()}
            for n, one in attempts.items()
        )
        for batch in batches(rows):
            self._call("keep_live_attempts", attempt_rows=batch)

    def close(self) -> None:
        """Deletes the job: after its run is saved, or to discard it."""
        self._call("close_live_job")

    def _call(self, function: str, **arguments: Any) -> Any:
        return self.session.call_with_retries(
            function, target=self.job_id, claimant=self.holder, **arguments
        )


def unfinished_job(session: Session) -> StoredJob | None:
    job = session.call_with_retries("get_live_job")
    return StoredJob.model_validate(job) if job else None


def unfinished_job_id(session: Session) -> UUID | None:
    job = unfinished_job(session)
    return job.id if job else None


def kept_attempts(session: Session, job_id: UUID) -> list[Attempt]:
    attempts: list[Attempt] = []
    while rows := session.call_with_retries(
        "get_live_attempts", target=job_id, start=len(attempts), page_size=ATTEMPTS_A_REQUEST
    ):
        attempts += (_ATTEMPT.validate_python(json.loads(row)) for row in rows)
    return attempts


def ask_to_cancel(session: Session, job_id: UUID) -> None:
    session.call_with_retries("cancel_live_job", target=job_id)
