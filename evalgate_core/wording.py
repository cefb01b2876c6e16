"""How figures and quoted text read, the same in pages, commands and reports."""

from collections.abc import Sequence
from decimal import ROUND_FLOOR, Decimal
from functools import lru_cache

NOT_MEASURED = "not measured"


def count(number: int, noun: str, plural: str | None = None) -> str:
    """`1 case`, `2,000 cases`."""
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def shorten(text: str, length: int = 60) -> str:
    """The text on one line, cut with an ellipsis."""
    if len(text) <= length and text.isalnum():
        return text
    line = " ".join(text[: length * 4].split())
    return line if len(line) <= length and len(text) <= length * 4 else line[: length - 1] + "…"


def quote(text: str, length: int = 60) -> str:
    return f"“{shorten(text, length)}”"


def some(items: Sequence[str], most: int = 5) -> str:
    """The first few items, and how many more there are."""
    shown = ", ".join(items[:most])
    return shown if len(items) <= most else f"{shown} and {len(items) - most:,} more"


@lru_cache(maxsize=1024)  # A large report shows the same few scores many times.
def score(value: float | None) -> str:
    """Rounded down, so that a score never appears on the wrong side of a threshold."""
    if value is None:
        return NOT_MEASURED
    return _plain(Decimal(str(value or 0)).quantize(Decimal("0.01"), ROUND_FLOOR))


def milliseconds(value: float | None) -> str:
    return NOT_MEASURED if value is None else f"{_plain(Decimal(str(value)))} ms"


def dollars(value: float | None) -> str:
    return NOT_MEASURED if value is None else f"${_plain(Decimal(str(value)))}"


def _plain(number: Decimal) -> str:
    return f"{number.normalize():,f}"
