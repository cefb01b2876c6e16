"""Format: whether the response is the JSON that its case asks for."""

import json
import re
from itertools import accumulate
from typing import Any, NamedTuple, NoReturn

from evalgate_core.domain.cases import Case
from evalgate_core.domain.matchers import compile_schema
from evalgate_core.limits import MAX_JSON_DEPTH
from evalgate_core.wording import quote, shorten

_OPENING_FENCE = re.compile(r"(`{3,}+|~{3,}+)[ \t]*+(?:[A-Za-z][\w+-]*+[ \t]*+(?=[\r\n{\[]))?")
_STRING_OR_PROSE = re.compile(r'"(?>(?:[^"\\]++|\\.)*)"?|[^"\[\]{}]++', re.DOTALL)
_JSON_SPACE = " \t\r\n"


class FormatCheck(NamedTuple):
    valid: bool
    reason: str


class _NotJsonError(Exception):
    """Says where the JSON breaks."""


_PLAIN_TEXT = FormatCheck(True, "The case accepts any text.")


def check_format(case: Case, text: str) -> FormatCheck:
    if not case.needs_json:
        return _PLAIN_TEXT
    fenced = _inside_fence(text.strip())
    try:
        value = _parse(text if fenced is None else fenced)
    except _NotJsonError as error:
        inside = "" if fenced is None else " inside the code fence"
        return FormatCheck(False, f"Not valid JSON{inside}: {error}.")
    if fenced is not None and case.expected_format != "json_fenced":
        return FormatCheck(
            False,
            "The JSON is valid but stands in a Markdown code fence. "
            "Remove the fence, or set the case's format to json_fenced.",
        )
    if case.json_schema is None:
        return FormatCheck(True, "Valid JSON.")
    return _check_schema(case.json_schema, value)


def _inside_fence(text: str) -> str | None:
    opening = _OPENING_FENCE.match(text)
    if opening and text.endswith(opening[1], opening.end()):
        return text[opening.end() :].rstrip(opening[1][0]).strip(_JSON_SPACE)
    return None


def _parse(text: str) -> Any:
    if _too_deep(text):
        raise _NotJsonError(f"it is nested deeper than the limit of {MAX_JSON_DEPTH} levels")
    try:
        return _DECODER.decode(text)
    except json.JSONDecodeError as error:
        rest = text[error.pos : error.pos + 30]
        near = f"at {quote(rest)}" if rest.strip() else "where the text ends"
        cause = error.msg.removesuffix(" at").removesuffix(" starting")
        raise _NotJsonError(
            f"{cause[0].lower()}{cause[1:]} on line {error.lineno}, column {error.colno}, {near}"
        ) from None


def _too_deep(text: str) -> bool:
    if text.count("[") + text.count("{") <= MAX_JSON_DEPTH:
        return False
    steps = (1 if bracket in "[{" else -1 for bracket in _STRING_OR_PROSE.sub("", text))
    return any(depth > MAX_JSON_DEPTH for depth in accumulate(steps))


def _refuse_constant(name: str) -> NoReturn:
    raise _NotJsonError(f"{name} is not a JSON value")


def _whole_number(digits: str) -> int | float:
    """JSON sets no limit on digits, but Python's `int` does."""
    return int(digits) if len(digits) < 600 else float(digits)


_DECODER = json.JSONDecoder(parse_constant=_refuse_constant, parse_int=_whole_number)


def _check_schema(schema: str, value: Any) -> FormatCheck:
    try:
        compile_schema(schema).validate(value)
    except ValueError as error:
        path = "/".join(map(str, getattr(error, "instance_path", [])))
        cause = shorten(str(getattr(error, "message", error)), 200)
        return FormatCheck(False, f"The JSON breaks its schema at /{shorten(path)}: {cause}.")
    return FormatCheck(True, "Valid JSON that satisfies the schema.")
