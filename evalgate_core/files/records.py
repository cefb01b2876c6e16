"""Turns a file's rows into records: the typed value of each filled cell, under our column name."""

from collections.abc import Callable, Collection, Iterator
from functools import cache, partial
from typing import Any, NamedTuple

from evalgate_core.files.cells import READERS, as_text
from evalgate_core.files.columns import (
    CHECK_COLUMNS,
    ColumnChoices,
    header_faults,
    is_column,
    known_column,
    resolve,
)
from evalgate_core.files.figures import FIGURE_UNITS, as_figure, decimal_mark
from evalgate_core.files.peers.formats import Peer, peer_for
from evalgate_core.files.rows import Findings, Row
from evalgate_core.files.source import Source
from evalgate_core.files.tables import read_rows
from evalgate_core.wording import quote, some

Record = dict[str, Any]
_Step = tuple[int, str, Callable[[Any], Any]]


class _Layout(NamedTuple):
    """How to read any row with one set of headers. None of its rows is read if it is `faulty`."""

    steps: list[_Step]
    faulty: bool


class RecordReader:
    """Reads the `wanted` columns, and any check, so that none is dropped unseen.

    Afterwards `headers` says which column each header was.
    """

    def __init__(self, source: Source, wanted: Collection[str], choices: ColumnChoices) -> None:
        self.findings = Findings(source.name)
        self.headers: dict[str, str | None] = {}
        self.peer: str | None = None
        self._source, self._wanted, self._choices = source, wanted, choices
        self._layout = cache(self._lay_out)
        self._file_mark = cache(self._find_decimal_mark)
        self._header_place = ""

    def __iter__(self) -> Iterator[tuple[str, Record, bool]]:
        """Each good row's place, its record, and whether it was in a peer tool's form."""
        find_peer = cache(peer_for)
        for row in read_rows(self._source, is_column, self.findings):
            self._header_place = row.header_place or row.place
            peer = find_peer(row.headers)
            try:
                record = self._read(self._translate(row, peer) if peer else row)
            except RecursionError:
                self.findings.refuse(row.place, "it is nested too deeply")
            except ValueError as error:
                self.findings.refuse(row.place, str(error))
            else:
                if record is not None:
                    yield row.place, record, peer is not None
        if unknown := [quote(header) for header, column in self.headers.items() if not column]:
            self.findings.note(f"Ignored unknown columns: {some(unknown, 50)}.")

    def _translate(self, row: Row, peer: Peer) -> Row:
        self.peer = peer.name
        cells = dict(zip(row.headers, row.cells, strict=True))
        if len(cells) < len(row.headers):
            twice = next(header for header in cells if row.headers.count(header) > 1)
            raise self.findings.stop(self._header_place, f"two columns are named {quote(twice)}")
        pairs = peer.translate(cells, row.place, self.findings)
        return row._replace(headers=tuple(k for k, _ in pairs), cells=[v for _, v in pairs])

    def _read(self, row: Row) -> Record | None:
        steps, faulty = self._layout(row.headers, row.any_locale)
        if faulty:
            return None
        record, faults, cells = {}, [], row.cells
        for index, column, read in steps:
            cell = cells[index]
            if cell is None or cell == "" or (type(cell) is str and cell.isspace()):
                continue
            try:
                record[column] = read(cell)
            except (ValueError, OverflowError) as error:
                faults.append(f"{column}: {error}")
        if faults:
            raise ValueError("; ".join(faults))
        return record

    def _lay_out(self, headers: tuple[str, ...], any_locale: bool) -> _Layout:
        columns = resolve(headers, self._choices)
        self.headers.update(zip(headers, columns, strict=True))
        faults = header_faults(headers, columns, self._choices, self._wanted)
        for fault in faults:
            self.findings.refuse(self._header_place, fault)
        steps = [
            (index, column, self._cell_reader(column, any_locale))
            for index, column in enumerate(columns)
            if column is not None and (column in self._wanted or column in CHECK_COLUMNS)
        ]
        return _Layout(steps, bool(faults))

    def _cell_reader(self, column: str, any_locale: bool) -> Callable[[Any], Any]:
        if unit := FIGURE_UNITS.get(column):
            return partial(as_figure, unit=unit, any_locale=any_locale, file_mark=self._file_mark)
        return READERS.get(column, as_text)

    def _find_decimal_mark(self) -> str | None:
        """A second pass over the file, made only if one of its figures is ambiguous."""
        unit_of = cache(lambda h: FIGURE_UNITS.get(self._choices.get(h, known_column(h)) or ""))
        return decimal_mark(
            (cell, unit)
            for row in read_rows(self._source, is_column, Findings(""))
            for header, cell in zip(row.headers, row.cells, strict=True)
            if isinstance(cell, str) and (unit := unit_of(header))
        )

    def require(self, *columns: str) -> None:
        """Replaces a complaint about every row with one about the column that they all lack."""
        if not self.headers:
            self.findings.raise_problems()
            raise self.findings.stop("row 1", "there are no rows to read")
        if not set(columns) & set(self.headers.values()):
            found = some([quote(header) for header in self.headers], 20)
            self.findings.problems.clear()
            self.findings.refuse(
                self._header_place, f"no column is named {' or '.join(columns)}. Found {found}"
            )
