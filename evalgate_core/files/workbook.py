"""Reads XLSX workbooks."""

import datetime
from collections.abc import Iterator
from itertools import islice
from typing import Any

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    CellError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from evalgate_core.errors import InputError
from evalgate_core.files.columns import resembles_check
from evalgate_core.files.grid import HEADER_SEARCH_ROWS, grid_rows, header_rank
from evalgate_core.files.rows import TOO_MANY_ROWS, Findings, IsColumn, NotText, Row
from evalgate_core.files.source import Source
from evalgate_core.files.workbook_survey import SheetSurvey, survey
from evalgate_core.limits import MAX_CASES
from evalgate_core.wording import quote

# A longer cell that mentions a check is prose about it, not a misspelt header.
_LONGEST_SLIP = 25


def workbook_rows(source: Source, is_column: IsColumn, findings: Findings) -> Iterator[Row]:
    """Every visible sheet that has a header is read, so that no sheet's checks are lost."""
    surveys = survey(source)
    try:
        with source.open() as stream, CalamineWorkbook.from_filelike(stream) as book:
            sheets = _sheets_to_read(book, surveys, is_column, findings)
    except CalamineError as error:
        raise InputError(f"{source.name} is not a readable XLSX workbook ({error}).") from None
    if sum(surveys[sheet.name].filled_rows - HEADER_SEARCH_ROWS for sheet in sheets) > MAX_CASES:
        raise InputError(f"{source.name} {TOO_MANY_ROWS}.")
    for sheet in sheets:
        label = f"sheet {quote(sheet.name)}, " if len(sheets) > 1 else ""
        yield from grid_rows(_grid(sheet, surveys[sheet.name]), is_column, findings, label, True)


def _sheets_to_read(
    book: CalamineWorkbook, surveys: dict[str, SheetSurvey], is_column: IsColumn, findings: Findings
) -> list[CalamineSheet]:
    sheets = []
    for about in book.sheets_metadata:
        if about.typ != SheetTypeEnum.WorkSheet or about.name not in surveys:
            continue
        if about.visible != SheetVisibleEnum.Visible:
            findings.note(f"Skipped the hidden sheet {quote(about.name)}.")
        elif (sheet := book.get_sheet_by_name(about.name, load_merged_cells=True)).start:
            sheets.append(sheet)

    def names_a_column(cell: str) -> bool:
        return is_column(cell) or (len(cell) <= _LONGEST_SLIP and resembles_check(cell))

    def has_header(sheet: CalamineSheet) -> bool:
        top = list(islice(filter(any, sheet.iter_rows()), HEADER_SEARCH_ROWS))
        first = next((cells for cells in top if header_rank(cells, names_a_column)[2]), [])
        names_a_check = any(names_a_column(str(c)) and resembles_check(str(c)) for c in first)
        return names_a_check or any(header_rank(cells, names_a_column)[0] for cells in top)

    chosen = list(filter(has_header, sheets)) or sheets[:1]
    for sheet in sheets:
        if sheet not in chosen:
            findings.note(f"Skipped the sheet {quote(sheet.name)}, which has no header of ours.")
    if len(chosen) > 1:
        findings.note(f"Read the sheets {', '.join(quote(sheet.name) for sheet in chosen)}.")
    return chosen


def _grid(sheet: CalamineSheet, found: SheetSurvey) -> list[list[Any]]:
    grid: list[list[Any]] = sheet.to_python(skip_empty_area=False, preserve_errors=True)
    for row, cells in enumerate(grid):
        for column, cell in enumerate(cells):
            if not isinstance(cell, str):
                cells[column] = _cell(cell, (row, column) in found.formatted)
    width = len(grid[0])
    for row, column in found.uncalculated:
        if row < len(grid) and column < width:
            grid[row][column] = NotText("a formula that has never been calculated")
    # A cell merged down several rows applies to them all, though only the first holds it.
    for (top, left), (bottom, _) in sheet.merged_cell_ranges if grid else ():
        if top < len(grid) and left < width:
            for cells in grid[top + 1 : bottom + 1]:
                cells[left] = grid[top][left]
    # A table need not start in column A.
    first = sheet.start[1] if sheet.start else 0
    return [cells[first:] for cells in grid] if first else grid


def _cell(cell: Any, formatted: bool) -> Any:
    if isinstance(cell, CellError):
        return NotText(f"the error {cell.value}")
    if isinstance(cell, datetime.date | datetime.time | datetime.timedelta):
        return NotText(f"a date or time ({cell}), so the text that was typed is lost")
    if isinstance(cell, float) and cell.is_integer():
        if abs(cell) >= 1e15:
            return NotText("a number of which a spreadsheet keeps only 15 digits", cell)
        cell = int(cell)
    if formatted and not isinstance(cell, bool):
        return NotText(f"the number {cell}, which the sheet shows in another form", cell)
    return cell
