"""Reads latencies and costs, with a decimal point or a decimal comma."""

import re
from collections.abc import Callable, Iterable
from decimal import Decimal
from typing import Any

from evalgate_core.files.cells import as_text
from evalgate_core.wording import NOT_MEASURED, quote

FIGURE_UNITS = {
    "max_latency_ms": "ms",
    "latency_ms": "ms",
    "max_cost_usd": "$",
    "cost_usd": "$",
}

_UNIT = {"ms": re.compile(r"ms\Z"), "$": re.compile(r"\A(us)?\$|\Ausd|(\$|usd)\Z")}
_DIGIT_GROUP_GAP = re.compile(r"(?<=\d)[\s'’](?=\d{3}(?!\d))")
_BY_DECIMAL_MARK = {
    ".": re.compile(r"\+?(?=\.?\d)(\d*|[1-9]\d{0,2}(,\d{3})+)(\.\d*)?(e[-+]?\d+)?"),
    ",": re.compile(r"\+?(?=,?\d)(\d*|[1-9]\d{0,2}(\.\d{3})+)(,\d*)?(e[-+]?\d+)?"),
}


def as_figure(
    cell: Any, unit: str, any_locale: bool, file_mark: Callable[[], str | None]
) -> float | None:
    """`file_mark` gives the decimal mark of the file's other figures, which settles `1,234`."""
    if type(cell) in (int, float, Decimal):
        return float(cell)
    text = as_text(cell, numbers=True).strip()
    if text == NOT_MEASURED:
        return None
    readings = _readings(text, unit)
    if not readings:
        what = "milliseconds" if unit == "ms" else "dollars"
        raise ValueError(
            f"{quote(text)} is not a number of {what}, zero or more. Leave it blank for none"
        )
    if len(set(readings.values())) == 1:
        return next(iter(readings.values()))
    if not isinstance(cell, str):
        return readings["."]
    if mark := file_mark() or ("." if "." in text and not any_locale else None):
        return readings[mark]
    small, large = sorted(readings.values())
    raise ValueError(
        f"{quote(text)} could be {large:.0f} or {small}. Write {large:.0f} or {small:.4f}"
    )


def decimal_mark(figures: Iterable[tuple[str, str]]) -> str | None:
    """The one decimal mark that these texts, each with its unit, leave possible."""
    marks: set[str] = set()
    for text, unit in figures:
        if len(readings := _readings(text, unit)) == 1:
            marks.update(readings)
    return marks.pop() if len(marks) == 1 else None


def _readings(text: str, unit: str) -> dict[str, float]:
    """The value under each decimal mark that fits."""
    bare = _DIGIT_GROUP_GAP.sub("", _UNIT[unit].sub("", text.strip().lower()).strip())
    return {
        mark: float(bare.replace("," if mark == "." else ".", "").replace(",", "."))
        for mark, shape in _BY_DECIMAL_MARK.items()
        if shape.fullmatch(bare)
    }
