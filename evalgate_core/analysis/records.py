"""What analysis takes from a file or the store."""

from typing import Any, NamedTuple
from uuid import UUID

from evalgate_core.domain.runs import DIMENSIONS, Decision

LABELS = ("fingerprint", "category", "priority")
COLUMNS = ("name", *LABELS, "outcome", "unsafe", "total", *DIMENSIONS)


class Side(NamedTuple):
    """A run to compare. `results` has a list for each of `COLUMNS`, an item for each result."""

    results: dict[str, list[Any]]
    simulated: bool
    rules_version: int
    decision: Decision
    hold_count: int


class Cell(NamedTuple):
    """One case in one run: its mean total, whether any trial was unsafe, and whether all erred."""

    run_id: UUID
    name: str
    total: float
    unsafe: bool
    error: bool
