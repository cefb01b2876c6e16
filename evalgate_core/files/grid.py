"""Finds the header in a grid of cells, and holds the rows below it to that header."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import Any

from evalgate_core.files.rows import Findings, IsColumn, Row
from evalgate_core.wording import count

HEADER_SEARCH_ROWS = 50
MAX_COLUMNS = 1_000
TOO_WIDE = f"it is over the limit of {MAX_COLUMNS:,} columns"
_STRAY_SEPARATOR = "Put double quotes around any cell that holds the separator"


def header_rank(cells: Sequence[Any], is_column: IsColumn) -> tuple[int, bool, bool]:
    """Higher for a row that looks more like a header. A title fills only one cell."""
    filled = [cell for cell in cells if _is_filled(cell)]
    known = sum(isinstance(cell, str) and is_column(cell) for cell in filled)
    return known if known > 1 else 0, known == len(filled) > 0, len(filled) > 1


def grid_rows(
    grid: Iterable[Sequence[Any]],
    is_column: IsColumn,
    findings: Findings,
    sheet: str = "",
    any_locale: bool = False,
) -> Iterator[Row]:
    """Rows are numbered as a spreadsheet shows them."""
    rows = (
        (f"{sheet}row {number}", cells)
        for number, cells in enumerate(grid, 1)
        if any(map(_is_filled, cells))
    )
    top = list(islice(rows, HEADER_SEARCH_ROWS))
    if not top:
        return
    likeliest = max(range(len(top)), key=lambda index: header_rank(top[index][1], is_column))
    start = next((n for n in range(likeliest) if _is_header(top[n][1], is_column)), likeliest)
    header_place, header = top[start]
    if any(header_rank(cells, is_column)[2] for _, cells in top[:start]):
        findings.note(f"Skipped {count(start, 'row')} above the header ({header_place}).")

    width = max(index for index, cell in enumerate(header, 1) if _is_filled(cell))
    if width > MAX_COLUMNS:
        raise findings.stop(header_place, TOO_WIDE)
    headers = tuple(str(c).strip() or f"column {n}" for n, c in enumerate(header[:width], 1))
    padded, some_row_fits = [], False
    for place, cells in chain(top[start + 1 :], rows):
        if isinstance(cells[0], str) and is_column(cells[0]) and _is_header(cells, is_column):
            if cells != header:
                findings.refuse(place, "it is a second, different header. Give it its own file")
        elif any(map(_is_filled, cells[width:])):
            findings.refuse(place, f"it has cells past the last column. {_STRAY_SEPARATOR}")
        else:
            if len(cells) > len(header):
                padded.append(place)
            else:
                some_row_fits = True
            fitted = [*cells[:width], *[""] * (width - len(cells))]
            yield Row(place, headers, fitted, any_locale, header_place)
    # A separator that ends every row is a habit. On a few, it has pushed their cells along.
    for place in padded if some_row_fits else ():
        findings.refuse(place, f"it has more cells than the header. {_STRAY_SEPARATOR}")


def _is_filled(cell: Any) -> bool:
    return not isinstance(cell, str) or not (cell == "" or cell.isspace())


def _is_header(cells: Sequence[Any], is_column: IsColumn) -> bool:
    return 2 * header_rank(cells, is_column)[0] > sum(map(_is_filled, cells))
