"""The spec agent's traces and benchmarks, as JSON text. `spec_agent.saved` gives them types."""

from datetime import datetime
from typing import Literal
from uuid import UUID

from evalgate_core.domain.fields import Record
from evalgate_core.store.errors import NotFoundError
from evalgate_core.store.session import Page, Session, before_cursor

SpecStatus = Literal["running", "waiting", "failed", "delivered"]


class SpecRow(Record):
    id: UUID
    title: str
    status: SpecStatus
    steps: int
    trace: str


class ListedSpec(Record):
    id: UUID
    title: str
    status: SpecStatus
    created_at: datetime


def save_spec(session: Session, row: SpecRow, seen_steps: int | None) -> None:
    """Refused if the stored run no longer has `seen_steps` steps. None is for a new run."""
    session.call_with_retries("save_spec_run", spec_row=row, seen_steps=seen_steps)


def get_spec(session: Session, spec_id: UUID) -> str:
    if (trace := session.call_with_retries("get_spec_run", spec_id=spec_id)) is None:
        raise NotFoundError("This spec run does not exist, or has been deleted.")
    return str(trace)


def list_specs(session: Session, *, after: str | None = None, limit: int = 10) -> Page[ListedSpec]:
    """Newest first."""
    rows = session.call_with_retries("list_spec_runs", **before_cursor(after), page_size=limit + 1)
    specs = [ListedSpec(**row) for row in rows[:limit]]
    following = f"{specs[-1].created_at.isoformat()} {specs[-1].id}" if len(rows) > limit else None
    return Page(specs, following)


def delete_spec(session: Session, spec_id: UUID) -> None:
    session.call_with_retries("delete_spec_run", spec_id=spec_id)


def save_benchmark(session: Session, benchmark_id: UUID, title: str, record: str) -> None:
    session.call_with_retries(
        "save_spec_benchmark", benchmark_id=benchmark_id, benchmark_title=title, benchmark=record
    )


def latest_benchmark(session: Session) -> str | None:
    record: str | None = session.call_with_retries("latest_spec_benchmark")
    return record
