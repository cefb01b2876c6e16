"""Reads YAML as plain data. Tags build nothing, and aliases cannot blow a small file up."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple, TextIO

import yaml

from evalgate_core.files.json_rows import DECODER, PARSE_ERRORS, record_rows, unique_keys
from evalgate_core.files.rows import Findings, Row
from evalgate_core.limits import MAX_JSON_DEPTH

_MAX_LENGTH = 32 * 1024 * 1024
# About what one value costs in memory, so that a million empty ones count as well.
_VALUE_SIZE = 8
_TOO_LARGE = "it is over the limit of 32 MB for YAML, counting what its aliases repeat"
_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
# Only what JSON would not quote has a type: `Yes`, `0042` and `2024-01-02` stay as typed.
_TYPED = re.compile(r"true|false|null|-?(0|[1-9]\d*)(\.\d+)?([eE][-+]?\d+)?")


class _Open(NamedTuple):
    """A list or mapping that has begun. A mapping's `items` are its keys and values in turn."""

    anchor: str | None
    size_before: int
    items: list[Any]


def yaml_rows(stream: TextIO, findings: Findings) -> Iterator[Row]:
    text = stream.read(_MAX_LENGTH + 1)
    if len(text) > _MAX_LENGTH:
        raise findings.stop("line 1", _TOO_LARGE)
    records = [
        record
        for document in _documents(text, findings)
        for record in (document if isinstance(document, list) else [document])
        if record is not None
    ]
    return record_rows(((f"item {n}", record) for n, record in enumerate(records, 1)), findings)


def _documents(text: str, findings: Findings) -> list[Any]:
    builder, line = _Builder(), 0
    try:
        for event in yaml.parse(text, _LOADER):
            line = event.start_mark.line if event.start_mark else line
            builder.take(event)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line if error.problem_mark else line
        raise findings.stop(f"line {line + 1}", f"not valid YAML ({error.problem})") from None
    except (yaml.YAMLError, *PARSE_ERRORS) as error:
        raise findings.stop(f"line {line + 1}", str(error).splitlines()[0]) from None
    return builder.documents


class _Builder:
    def __init__(self) -> None:
        self.documents: list[Any] = []
        self._open = [_Open(None, 0, self.documents)]
        self._anchors: dict[str | None, tuple[Any, int]] = {}
        self._size = 0

    def take(self, event: yaml.Event) -> None:
        if isinstance(event, yaml.ScalarEvent):
            self._add(_scalar(event), len(event.value) + _VALUE_SIZE, event.anchor, self._size)
        elif isinstance(event, yaml.CollectionStartEvent):
            if len(self._open) > MAX_JSON_DEPTH:
                raise ValueError(f"it is nested deeper than the limit of {MAX_JSON_DEPTH} levels")
            self._open.append(_Open(event.anchor, self._size, []))
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, size_before, items = self._open.pop()
            is_mapping = isinstance(event, yaml.MappingEndEvent)
            self._add(_mapping(items) if is_mapping else items, _VALUE_SIZE, anchor, size_before)
        elif isinstance(event, yaml.AliasEvent):
            if event.anchor not in self._anchors:
                raise ValueError(f"the alias *{event.anchor} is not defined above it")
            self._add(*self._anchors[event.anchor], None, self._size)

    def _add(self, value: Any, size: int, anchor: str | None, size_before: int) -> None:
        self._size += size
        if self._size > _MAX_LENGTH:
            raise ValueError(_TOO_LARGE)
        self._open[-1].items.append(value)
        if anchor:
            self._anchors[anchor] = value, self._size - size_before


def _scalar(event: yaml.ScalarEvent) -> Any:
    if not event.implicit[0]:
        return event.value
    if event.value in ("", "~"):
        return None
    return DECODER.decode(event.value) if _TYPED.fullmatch(event.value) else event.value


def _mapping(items: list[Any]) -> dict[str, Any]:
    own = unique_keys(list(zip(map(str, items[::2]), items[1::2], strict=True)))
    merged = own.pop("<<", [])
    for inherited in merged if isinstance(merged, list) else [merged]:
        if not isinstance(inherited, dict):
            raise ValueError("<< can only merge mappings")
        own = inherited | own
    return own
