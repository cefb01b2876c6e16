"""The answers of a live or judged run that is not yet saved."""

import json
from collections.abc import Mapping, Sequence
from typing import NamedTuple
from uuid import UUID

from pydantic import TypeAdapter

from evalgate_core.domain.runs import Attempt
from evalgate_core.store.session import Session, batches

ATTEMPTS_A_REQUEST = 2000
_ATTEMPT = TypeAdapter(Attempt)


class StoredJob(NamedTuple):
    id: UUID
    plan: str
    attempts: list[Attempt]


def begin_job(
    session: Session, job_id: UUID, plan: str, parameters: str, attempts: Sequence[Attempt]
) -> None:
    session.call_with_retries(
        "begin_live_job",
        target=job_id,
        job_plan=plan,
        job_parameters=parameters,
        job_size=len(attempts),
    )
    keep_attempts(session, job_id, dict(enumerate(attempts)))


def keep_attempts(session: Session, job_id: UUID, attempts: Mapping[int, Attempt]) -> None:
    rows = (
        {"position": position, "attempt": _ATTEMPT.dump_json(one, exclude_defaults=True).decode()}
        for position, one in attempts.items()
    )
    for batch in batches(rows):
        session.call_with_retries("keep_live_attempts", target=job_id, attempt_rows=batch)


def unfinished_job(session: Session) -> StoredJob | None:
    """A job that broke off while its cases were being stored had made no call, and is dropped."""
    if not (job := session.call_with_retries("get_live_job")):
        return None
    attempts: list[Attempt] = []
    while len(attempts) < job["size"]:
        rows = session.call_with_retries(
            "get_live_attempts", target=job["id"], start=len(attempts), page_size=ATTEMPTS_A_REQUEST
        )
        if not rows:
            close_job(session, UUID(job["id"]))
            return None
        attempts += (_ATTEMPT.validate_python(json.loads(row)) for row in rows)
    return StoredJob(UUID(job["id"]), job["plan"], attempts)


def unfinished_job_id(session: Session) -> UUID | None:
    job = session.call_with_retries("get_live_job")
    return UUID(job["id"]) if job else None


def parameters_of(session: Session, run_id: UUID) -> str:
    """As JSON: those with which the page called the model for a saved run."""
    row = session.call_with_retries("get_live_parameters", target=run_id)
    return str(row["parameters"]) if row else "{}"


def close_job(session: Session, job_id: UUID) -> None:
    """After its run is saved, or to discard it."""
    session.call_with_retries("close_live_job", target=job_id)
