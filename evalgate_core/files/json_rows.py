"""Reads JSON Lines, and JSON that holds a list of rows."""

import json
import re
from collections.abc import Iterable, Iterator
from decimal import Decimal
from functools import partial
from itertools import count
from typing import Any, TextIO

from evalgate_core.batching import in_batches
from evalgate_core.files.columns import resembles_check
from evalgate_core.files.peers.promptfoo_config import config_tests, is_config
from evalgate_core.files.rows import MAX_ROW_LENGTH, ROW_TOO_LONG, Findings, Row
from evalgate_core.limits import MAX_JSON_DEPTH
from evalgate_core.wording import quote

_CHUNK = 1024 * 1024
_BETWEEN_ITEMS = re.compile(r"[\s,]*")
_LIST_KEYS = frozenset({"cases", "tests", "test_cases", "goldens", "responses", "rows", "data"})
_ROW_KEYS = frozenset({"input", "prompt", "response", "vars"})


def unique_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """Parsers keep the last of two equal keys, which would drop a check."""
    record = dict(pairs)
    if len(record) < len(pairs):
        seen = set()
        for key, _ in pairs:
            if key in seen:
                raise ValueError(f"the key {quote(key)} appears twice")
            seen.add(key)
    return record


# Decimal keeps a number as it was typed: the keyword 2.50 is not 2.5.
# NaN is how pandas writes a blank, and must not pass for a response.
DECODER = json.JSONDecoder(
    object_pairs_hook=unique_keys,
    parse_float=Decimal,
    parse_constant=lambda word: None if word == "NaN" else float(word),
    strict=False,
)
PARSE_ERRORS = (ValueError, RecursionError, ArithmeticError)


def json_fault(error: Exception) -> str:
    if isinstance(error, json.JSONDecodeError):
        return f"not valid JSON ({error.msg.removesuffix(' at')} at column {error.colno})"
    if isinstance(error, RecursionError):
        return f"nested deeper than the limit of {MAX_JSON_DEPTH} levels"
    return "a number is out of range" if isinstance(error, ArithmeticError) else str(error)


def json_rows(stream: TextIO, findings: Findings) -> Iterator[Row]:
    first = stream.read(_CHUNK).lstrip().partition("\n")[0].rstrip()
    stream.seek(0)
    one_a_line = first.startswith("{") and first.endswith("}")
    return record_rows((_lines if one_a_line else _items)(stream, findings), findings)


def record_rows(records: Iterable[tuple[str, Any]], findings: Findings) -> Iterator[Row]:
    """A row for each record, or for each item of a record that only wraps a list of them."""
    for place, record in records:
        if not isinstance(record, dict):
            findings.refuse(place, "it is not an object with named fields")
        elif _ROW_KEYS.isdisjoint(record) and not _LIST_KEYS.isdisjoint(record):
            yield from _unwrapped(place, record, findings)
        elif record:
            yield Row(place, tuple(record), tuple(record.values()))


def _unwrapped(place: str, record: dict[str, Any], findings: Findings) -> Iterator[Row]:
    if is_config(record):
        yield from record_rows(config_tests(record, findings), findings)
        return
    lists = [key for key in record if key in _LIST_KEYS and isinstance(record[key], list)]
    if len(lists) != 1:
        yield Row(place, tuple(record), tuple(record.values()))
        return
    for key in record:
        if resembles_check(key):
            findings.refuse(place, f"{quote(key)} stands beside the rows. Put it in each row")
        elif key not in lists:
            findings.note(f"Ignored {quote(key)}, which stands beside the rows.")
    items = ((f"item {number}", item) for number, item in enumerate(record[lists[0]], 1))
    yield from record_rows(items, findings)


def _lines(stream: TextIO, findings: Findings) -> Iterator[tuple[str, Any]]:
    for batch in in_batches(_filled_lines(stream, findings), lambda line: len(line[1])):
        for place, record in [(place, _record_or_fault(line)) for place, line in batch]:
            if isinstance(record, Exception):
                findings.refuse(place, json_fault(record))
            else:
                yield place, record


def _filled_lines(stream: TextIO, findings: Findings) -> Iterator[tuple[str, str]]:
    for number, line in enumerate(iter(partial(stream.readline, MAX_ROW_LENGTH), ""), 1):
        if len(line) == MAX_ROW_LENGTH:
            raise findings.stop(f"line {number}", ROW_TOO_LONG)
        if not line.isspace():
            yield f"line {number}", line


def _record_or_fault(line: str) -> Any:
    """A fault waits its turn, so that problems are listed in the order of the file."""
    try:
        # Files joined end to end keep their byte-order marks.
        return DECODER.decode(line.removeprefix("\ufeff"))
    except PARSE_ERRORS as error:
        return error


def _items(stream: TextIO, findings: Findings) -> Iterator[tuple[str, Any]]:
    """The items of an array, or objects one after another, without holding the whole text."""
    text, at, lines_before, in_array = "", 0, 0, False
    numbers = count(1)
    while True:
        at = _BETWEEN_ITEMS.match(text, at).end()  # type: ignore[union-attr]
        if text.startswith("]" if in_array else "[", at):
            in_array, at = not in_array, at + 1
            continue
        try:
            item, at = DECODER.raw_decode(text, at)
        except json.JSONDecodeError as error:
            line = f"line {lines_before + error.lineno}"
            cut_off = error.pos > len(text) - 16 or error.msg.startswith("Unterminated")
            if cut_off and len(text) - at >= MAX_ROW_LENGTH:
                raise findings.stop(line, ROW_TOO_LONG) from None
            if cut_off and (more := stream.read(max(_CHUNK, len(text) - at))):
                lines_before += text.count("\n", 0, at)
                text, at = text[at:] + more, 0
            elif at < len(text):
                raise findings.stop(line, json_fault(error)) from None
            elif in_array:
                raise findings.stop(line, "the file ends before its list is closed") from None
            else:
                return
        except PARSE_ERRORS as error:
            raise findings.stop(f"item {next(numbers)}", json_fault(error)) from None
        else:
            yield f"item {next(numbers)}", item
