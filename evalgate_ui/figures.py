"""Latencies and costs in text boxes. A browser's number box would turn `0,002` into 2."""

from decimal import Decimal

from evalgate_core.files.figures import FIGURE_UNITS, as_figure


def figure_text(value: float | None) -> str:
    return "" if value is None else f"{Decimal(str(value)).normalize():f}"


def read_figure(text: str, column: str) -> float | None:
    """As a file's cell in that column is read. Raises ValueError with the cause."""
    return as_figure(text, FIGURE_UNITS[column], False, lambda: None) if text.strip() else None
