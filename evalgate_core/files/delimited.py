"""Reads CSV, TSV and cells pasted from a spreadsheet."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import TextIO

from evalgate_core.batching import in_batches
from evalgate_core.files.grid import HEADER_SEARCH_ROWS, TOO_WIDE, grid_rows, header_rank
from evalgate_core.files.rows import MAX_ROW_LENGTH, ROW_TOO_LONG, Findings, IsColumn, Row
from evalgate_core.files.safe_csv import unguard_cell

_SAMPLE_LENGTH = 32 * 1024
_MAX_CELL_LENGTH = 4 * 1024 * 1024
# A spreadsheet's clipboard quotes a cell only to protect a tab or a line break inside it.
_PASTED_CELL = re.compile(
    r'(?:"((?>(?:[^"\t\r\n]++|"")*)[\t\r\n](?>(?:[^"]++|"")*))"|([^\t\r\n]*))(\t|\r\n?|\n|\Z)'
)


def delimited_rows(
    stream: TextIO, is_column: IsColumn, findings: Findings, pasted: bool
) -> Iterator[Row]:
    csv.field_size_limit(_MAX_CELL_LENGTH)
    sample = stream.read(_SAMPLE_LENGTH)
    stream.seek(0)
    separator = max(",;\t", key=lambda candidate: _fit(sample, candidate, is_column))
    if pasted and separator == "\t":
        grid = _pasted_grid(stream.read())
    else:
        grid = _quoted_grid(stream, separator, findings)
    unguarded = ([unguard_cell(cell) for cell in cells] for cells in grid)
    batches = in_batches(unguarded, lambda cells: len(cells) + sum(map(len, cells)))
    return grid_rows(chain.from_iterable(batches), is_column, findings, any_locale=separator != ",")


def _fit(sample: str, separator: str, is_column: IsColumn) -> tuple[int, bool, int]:
    """How well the separator splits the top of the file into a header and rows of its width."""
    reader = csv.reader(io.StringIO(sample, newline=""), delimiter=separator, skipinitialspace=True)
    top = list(islice(filter(None, reader), HEADER_SEARCH_ROWS)) or [[]]
    header = max(top, key=lambda cells: header_rank(cells, is_column))
    known, all_known, several = header_rank(header, is_column)
    return known, all_known, several * sum(len(cells) == len(header) for cells in top)


def _quoted_grid(stream: TextIO, separator: str, findings: Findings) -> Iterable[list[str]]:
    def lines() -> Iterator[str]:
        while line := stream.readline(MAX_ROW_LENGTH):
            if len(line) == MAX_ROW_LENGTH:
                raise findings.stop(f"row {rows_read + 1}", ROW_TOO_LONG)
            if len(line) > _MAX_CELL_LENGTH and line.count(separator) > _MAX_CELL_LENGTH:
                raise findings.stop(f"row {rows_read + 1}", TOO_WIDE)
            yield line

    rows_read = 0
    try:
        for cells in csv.reader(lines(), delimiter=separator, skipinitialspace=True, strict=True):
            rows_read += 1
            yield cells
    except csv.Error as error:
        cause = (
            "a cell is over the limit of 1 MB, or its opening double quote is never closed"
            if "field limit" in str(error)
            else "a cell opens with a double quote and does not end with one. "
            'Close it, and write a quote inside a quoted cell twice ("")'
        )
        raise findings.stop(f"row {rows_read + 1}", cause) from None


def _pasted_grid(text: str) -> Iterable[list[str]]:
    cells = []
    for quoted, plain, end in (match.groups() for match in _PASTED_CELL.finditer(text)):
        cells.append(plain if quoted is None else quoted.replace('""', '"'))
        if end != "\t":
            yield cells
            cells = []
