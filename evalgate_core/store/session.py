"""One signed-in user's way to the SQL functions."""

import json
import time
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any, Generic, TypeVar
from uuid import UUID

from pydantic_core import PydanticSerializationError, to_json

from evalgate_core.domain.fields import storable_json
from evalgate_core.store.errors import InterruptedCallError

RETRY_PAUSES = (0.1, 0.5, 2.0)
BATCH_BYTES = 2_000_000
IDS_A_REQUEST = 2000

T = TypeVar("T")


@dataclass(frozen=True)
class Page(Generic[T]):
    """Pass `next` as `after` for the following page. It is None on the last."""

    items: list[T]
    next: str | None


class Session(ABC):
    """Safe to share between threads. Made by `store.accounts`."""

    user_id: UUID
    email: str

    def call(self, function: str, /, **arguments: Any) -> Any:
        """Runs a function of `sql/` in one transaction, and returns its JSON value.

        An argument is anything Pydantic can write as JSON, or bytes that are JSON already.
        """
        return self._send(function, {name: as_json(value) for name, value in arguments.items()})

    def call_with_retries(self, function: str, /, **arguments: Any) -> Any:
        """For a function that is safe to repeat: a dropped call may have been committed."""
        for pause in RETRY_PAUSES:
            try:
                return self.call(function, **arguments)
            except InterruptedCallError:
                time.sleep(pause)
        return self.call(function, **arguments)

    @abstractmethod
    def _send(self, function: str, arguments: dict[str, bytes]) -> Any: ...

    @abstractmethod
    def set_password(self, current: str, new: str) -> None:
        """Also ends the account's other sign-ins."""

    @abstractmethod
    def end(self) -> None:
        """Later calls raise `SignedOutError`."""


def as_json(value: Any) -> bytes:
    """JSON without the NUL and lone surrogates that PostgreSQL rejects."""
    if isinstance(value, bytes):
        return value
    try:
        encoded = to_json(value)
    except PydanticSerializationError:
        return to_json(storable_json(value))
    return to_json(storable_json(json.loads(encoded))) if b"\\u0000" in encoded else encoded


def batches(rows: Iterable[Any]) -> Iterator[bytes]:
    """JSON arrays of the rows, each small enough for one request."""
    batch: list[bytes] = []
    size = 0
    for row in map(as_json, rows):
        batch.append(row)
        size += len(row)
        if size >= BATCH_BYTES:
            yield b"[%b]" % b",".join(batch)
            batch, size = [], 0
    if batch:
        yield b"[%b]" % b",".join(batch)


def id_batches(ids: list[UUID]) -> Iterator[list[UUID]]:
    return (ids[start : start + IDS_A_REQUEST] for start in range(0, len(ids), IDS_A_REQUEST))


def read_time(text: str) -> datetime:
    """In UTC, whatever zone the database answered in."""
    return datetime.fromisoformat(text).astimezone(UTC)


def before_cursor(after: str | None) -> dict[str, str | None]:
    """The arguments for a list that is paged by time and id, newest first."""
    moment, _, row_id = (after or "").partition(" ")
    return {"before_time": moment or None, "before_id": row_id or None}
