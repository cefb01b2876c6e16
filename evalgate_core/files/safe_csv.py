"""CSV whose text stays text in a spreadsheet, and reads back as it was written."""

import csv
import io
import re
from collections.abc import Iterable

# Text that already starts with apostrophes gets one more, so that the guard can be undone.
_FORMULA = re.compile(r"'*(?:[\t\r\n]|\s*[=+\-@＝＋－＠])")


def guard_cell(text: str) -> str:
    """The text, behind an apostrophe if a spreadsheet would take it for a formula."""
    return f"'{text}" if _FORMULA.match(text) else text


def unguard_cell(text: str) -> str:
    """The inverse of `guard_cell`."""
    return text[1:] if text.startswith("'") and _FORMULA.match(text) else text


def csv_text(rows: Iterable[Iterable[str | float | None]]) -> str:
    """The rows, header first, as CSV. The byte-order mark tells Excel that it is UTF-8."""
    out = io.StringIO()
    out.write("\ufeff")
    # Quoting all text keeps its leading spaces, and its semicolons where those separate cells.
    writer = csv.writer(out, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerows([guard_cell(c) if isinstance(c, str) else c for c in row] for row in rows)
    return out.getvalue()
