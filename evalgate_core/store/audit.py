"""The timeline that the database writes."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any, NamedTuple
from uuid import UUID

from evalgate_core.domain.fields import Record
from evalgate_core.store.session import Page, Session, before_cursor, read_time


class Event(Record):
    """`subject` names the row, or counts the rows of a bulk action, which has no `entity_id`.

    `restored` marks an event that came from a backup file.
    """

    id: UUID
    created_at: datetime
    entity: str
    action: str
    entity_id: UUID | None
    subject: str
    details: dict[str, Any]
    restored: bool


@dataclass(frozen=True)
class EventFilter:
    """An empty field allows anything. `until` is exclusive."""

    search: str = ""
    entities: Sequence[str] = ()
    actions: Sequence[str] = ()
    since: datetime | None = None
    until: datetime | None = None


EVERY_EVENT = EventFilter()


class EventKinds(NamedTuple):
    entities: list[str]
    actions: list[str]


def list_events(
    session: Session, where: EventFilter = EVERY_EVENT, *, after: str | None = None, limit: int = 50
) -> Page[Event]:
    """Newest first."""
    rows = session.call_with_retries(
        "list_audit_events", **vars(where), **before_cursor(after), page_size=limit + 1
    )
    events = [Event(**row | {"created_at": read_time(row["created_at"])}) for row in rows[:limit]]
    following = (
        f"{events[-1].created_at.isoformat()} {events[-1].id}" if len(rows) > limit else None
    )
    return Page(events, following)


def event_kinds(session: Session) -> EventKinds:
    """The entities and actions that occur in this project, to filter by."""
    return EventKinds(**session.call_with_retries("list_audit_kinds"))
