"""The one way in for every table: CSV, TSV, XLSX, JSON, JSON Lines, YAML and pasted cells."""

from collections.abc import Iterator, Sequence
from itertools import islice

from evalgate_core.errors import InputError
from evalgate_core.files.cells import as_text
from evalgate_core.files.columns import squash
from evalgate_core.files.delimited import delimited_rows
from evalgate_core.files.json_rows import json_rows
from evalgate_core.files.rows import TOO_MANY_ROWS, Findings, IsColumn, Row
from evalgate_core.files.source import Source
from evalgate_core.limits import MAX_CASES
from evalgate_core.wording import quote, some

_ZIP, _OLD_OFFICE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
# Counting may take a second reading, which a file of a few rows with many lines each is spared.
_ROWS_BEFORE_COUNTING = MAX_CASES // 10


def read_rows(source: Source, is_column: IsColumn, findings: Findings) -> Iterator[Row]:
    """The rows, one at a time. `is_column` knows a header's cells, which tells it from a title."""
    rows = _limited(source, is_column, findings)
    yield from islice(rows, _ROWS_BEFORE_COUNTING)
    for row in islice(rows, 1):
        _refuse_if_too_long(source, is_column)
        yield row
    yield from rows


def read_columns(source: Source, names: Sequence[str]) -> Iterator[tuple[str, list[str]]]:
    """Each row's place, and the text of the named columns. A cell that is absent is blank."""
    findings = Findings(source.name)
    wanted = [squash(name) or name for name in names]
    headers: dict[str, str] = {}
    for row in read_rows(source, lambda header: squash(header) in wanted, findings):
        keys = [squash(header) or header for header in row.headers]
        headers.update(zip(keys, row.headers, strict=True))
        if twice := [name for name, key in zip(names, wanted, strict=True) if keys.count(key) > 1]:
            raise findings.stop(row.place, f"two columns are named {quote(twice[0])}")
        cells = dict(zip(keys, row.cells, strict=True))
        try:
            yield row.place, [as_text(cells.get(key), numbers=True) for key in wanted]
        except ValueError as error:
            findings.refuse(row.place, f"a cell {error}")
    for name, key in zip(names, wanted, strict=True):
        if key not in headers:
            found = some([quote(header) for header in headers.values()], 20) or "no rows"
            raise InputError(f"{source.name} has no column {quote(name)}. It has {found}.")
    findings.raise_problems()


def _refuse_if_too_long(source: Source, is_column: IsColumn) -> None:
    """Before much is built from it. A workbook's rows were counted when it was opened."""
    if _signature(source) != _ZIP and source.rough_rows() > MAX_CASES:
        for _ in _limited(source, is_column, Findings(source.name)):
            pass


def _signature(source: Source) -> bytes:
    with source.open() as stream:
        return stream.read(4)


def _limited(source: Source, is_column: IsColumn, findings: Findings) -> Iterator[Row]:
    for number, row in enumerate(_rows(source, is_column, findings), 1):
        if number > MAX_CASES:
            raise InputError(f"{source.name} {TOO_MANY_ROWS}.")
        yield row


def _rows(source: Source, is_column: IsColumn, findings: Findings) -> Iterator[Row]:
    """Content decides the format before the name does, since files are often misnamed."""
    signature = _signature(source)
    if signature == _OLD_OFFICE:
        raise InputError(
            f"{source.name} is an old or password-protected workbook. "
            "Save it as XLSX with no password, or as CSV."
        )
    if signature == _ZIP:
        from evalgate_core.files.workbook import workbook_rows

        yield from workbook_rows(source, is_column, findings)
        return

    with source.text() as text:
        opening = text.read(4096).lstrip()
        text.seek(0)
        if text.encoding == "cp1252":
            findings.note("Read as Windows-1252 text. If its letters look wrong, save it as UTF-8.")
        if source.suffix in (".yaml", ".yml"):
            from evalgate_core.files.yaml_rows import yaml_rows

            yield from yaml_rows(text, findings)
        elif source.suffix in (".json", ".jsonl", ".ndjson") or _opens_json(opening):
            yield from json_rows(text, findings)
        else:
            yield from delimited_rows(text, is_column, findings, source.pasted)


def _opens_json(opening: str) -> bool:
    """A title such as `[Draft] Support tests` does not."""
    return "".join(opening.split()).startswith(('{"', "[{", "[]"))
