"""Turns one cell into the value of its column. Each function raises ValueError with the cause."""

import json
import re
from collections.abc import Callable
from decimal import Decimal
from typing import Any, get_args

from evalgate_core.domain.cases import Category, Detector, Format, KeywordMatch, Priority, Status
from evalgate_core.domain.responses import SimulatedPart
from evalgate_core.files.columns import squash
from evalgate_core.files.json_rows import DECODER, PARSE_ERRORS, json_fault
from evalgate_core.files.rows import NotText
from evalgate_core.limits import MAX_KEYWORDS, MAX_TEXT_BYTES
from evalgate_core.wording import quote

_SEPARATORS = ",;|\t\r\n\v\u2028，；、"
_QUOTED = r'"((?>(?:[^"]++|"")*))"|[“„]([^“”]*+)[”“]'
# The comma in 2,500 separates nothing.
_PLAIN = rf"((?>(?:[^{_SEPARATORS}]++|(?<=\d),(?=\d{{3}}(?!\d)))+))"
_ITEM = re.compile(rf"(?:{_QUOTED})[^\S\r\n]*+(?=[{_SEPARATORS}]|\Z)|(?!\s){_PLAIN}")
_SINGLE_QUOTED = r"['‘]([^'‘’\r\n]+)['’]"
_SINGLE_QUOTED_LIST = re.compile(rf"(?>(?:{_SINGLE_QUOTED} *(?:[{_SEPARATORS}]\s*|\Z))+)")
_SLASHED_PATTERN = re.compile(r"/[^/]+/(?:g?i|g|ig|g?im|g?is)")
_SPREADSHEET_ERRORS = {"#N/A", "#REF!", "#VALUE!", "#NAME?", "#NULL!", "#SPILL!", "#ERROR!"}
_BULLET = re.compile(r"^ *[-•*] +", re.MULTILINE)
_OPENS_ARRAY = re.compile(r"""\[\s*["'“‘{]""")
_CALL_KEY = re.compile('"(?:tool_calls|tool_use|function_call|functionCall)"')
_CALL_TYPES = ("tool_use", "function_call")
_ARGUMENT_KEYS = ("arguments", "args", "inputparameters", "input", "parameters")


def as_text(cell: Any, numbers: bool = False) -> str:
    """With `numbers`, a workbook's formatted number stands for its value."""
    if isinstance(cell, str):
        return cell
    if isinstance(cell, NotText):
        if numbers and cell.number is not None:
            return as_text(cell.number)
        raise ValueError(f"is {cell.what}. Format the column as Text and type the value again")
    if isinstance(cell, Decimal):
        return str(cell)
    return "" if cell is None else json.dumps(cell, ensure_ascii=False, default=float)


def as_response(cell: Any) -> str:
    """Refuses what stands in for a response, and would pass every check that forbids something."""
    text = as_text(cell)
    # Text may be a model's own JSON, so it is taken for a message only if calls would be missed.
    reply = _parsed(text) if text.startswith(("{", "[")) and _CALL_KEY.search(text) else cell
    if any(map(_is_message, reply if isinstance(reply, list) else [reply])):
        raise ValueError(
            "is a whole chat message. Put its text in response, and its calls in tool_calls"
        )
    if isinstance(cell, dict) and _is_api_error(cell):
        raise ValueError(
            "looks like an API's error. Put it in error, or in a string if the model wrote it"
        )
    if len(text) < 10 and text.strip() in _SPREADSHEET_ERRORS:
        raise ValueError(f"is the spreadsheet error {text.strip()}. Mend the formula, or empty it")
    return text


def _parsed(text: str) -> Any:
    try:
        return DECODER.decode(text)
    except PARSE_ERRORS:
        return text


def _is_message(value: Any) -> bool:
    """A provider's reply, or a message or tool call out of one."""
    if not isinstance(value, dict):
        return False
    if value.get("role") in ("assistant", "model") or value.get("type") in _CALL_TYPES:
        return True
    inner = [value.get("message")]
    for key in ("choices", "candidates", "messages", "content", "output"):
        inner += value[key] if isinstance(value.get(key), list) else [value.get(key)]
    return any(map(_is_message, inner)) or ("choices" in value and any(map(_has_message, inner)))


def _has_message(choice: Any) -> bool:
    return isinstance(choice, dict) and "message" in choice


def _is_api_error(value: dict[str, Any]) -> bool:
    return value.keys() <= {"error", "type", "request_id"} and _has_message(value.get("error"))


def as_items(cell: Any) -> list[str]:
    """A JSON array, or items between commas, semicolons, bars or line breaks."""
    if isinstance(cell, str):
        cell = _array(cell.strip())
        if isinstance(cell, str):
            return _split(cell)
    if not isinstance(cell, list):
        return [_item(cell)]
    return [item if isinstance(item, str) else _item(item) for item in cell]


def as_patterns(cell: Any) -> list[str]:
    """Counted here, because a case compiles its patterns before it counts them."""
    if len(patterns := _patterns(cell)) > MAX_KEYWORDS:
        raise ValueError(f"has {len(patterns):,} patterns, over the limit of {MAX_KEYWORDS}")
    for pattern in filter(_SLASHED_PATTERN.fullmatch, patterns):
        raise ValueError(
            f"{quote(pattern)} would look for the slashes too. Leave them out, and start with (?i) "
            "to ignore letter case. To match a slash, write [/]"
        )
    return patterns


def _patterns(cell: Any) -> list[str]:
    """Split on line breaks only. `[123]` and `["']` are patterns, not arrays."""
    if isinstance(cell, list):
        return [_item(item) for item in cell]
    text = _item(cell)
    try:
        array = DECODER.decode(text) if text.lstrip().startswith("[") else None
    except PARSE_ERRORS as error:
        if re.fullmatch(r"""\s*\[\s*(["'])[^\]]{2}.*\1\s*,?\s*\]\s*""", text, re.DOTALL):
            raise ValueError(
                f"looks like a list, but is {json_fault(error)}. Put one pattern on each line"
            ) from None
        array = None
    if isinstance(array, list) and all(isinstance(item, str) for item in array):
        return array
    return [line.strip() for line in text.splitlines() if line.strip()]


def as_json(cell: Any) -> Any:
    if isinstance(cell, str | NotText):
        text = as_text(cell)
        try:
            cell = DECODER.decode(text)
        except PARSE_ERRORS as error:
            raise ValueError(json_fault(error)) from None
    return json.loads(as_text([cell]))[0]


def as_tool_calls(cell: Any) -> list[Any]:
    """Names, or objects in our form, OpenAI's, Anthropic's or DeepEval's."""
    if isinstance(cell, str) and not cell.lstrip().startswith(("[", "{")):
        calls: Any = as_items(cell)
    else:
        calls = as_json(_array(cell.strip()) if isinstance(cell, str) else cell)
    return [_tool_call(call) for call in (calls if isinstance(calls, list) else [calls])]


def as_error(cell: Any) -> str | None:
    if cell is False or cell == {}:
        return None
    return as_text(cell.get("message") or cell if isinstance(cell, dict) else cell)


def as_simulated(cell: Any) -> list[str]:
    """The parts that were simulated. A plain yes means the text."""
    answer = squash(as_text(cell))
    if answer in ("true", "yes", "1"):
        return ["text"]
    return [] if answer in ("false", "no", "0") else _several_of(SimulatedPart)(cell)


def _one_of(options: Any) -> Callable[[Any], str]:
    by_spelling: dict[str, str] = {squash(option): option for option in get_args(options)}

    def choose(cell: Any) -> str:
        text = as_text(cell)
        if option := by_spelling.get(text) or by_spelling.get(squash(text)):
            return option
        raise ValueError(f"{quote(text)} is not one of {', '.join(by_spelling.values())}")

    return choose


def _several_of(options: Any) -> Callable[[Any], list[str]]:
    choose = _one_of(options)
    return lambda cell: list(dict.fromkeys(map(choose, as_items(cell))))


def _item(value: Any) -> str:
    if isinstance(value, list | dict):
        raise ValueError(f"holds {quote(as_text(value))} where an item of text should be")
    return as_text(value)


def _array(text: str) -> Any:
    """The list that the text spells in JSON, or as pandas writes it. Otherwise the text."""
    if len(text) > MAX_TEXT_BYTES:
        raise ValueError("is over the limit of 1 MB")
    if not text.startswith("["):
        return text
    try:
        return DECODER.decode(text)
    except PARSE_ERRORS as error:
        if not _OPENS_ARRAY.match(text):
            return text
        fault = json_fault(error)
    quoted = r"""'([^'\\]*)'|"([^"\\]*)\""""
    if re.fullmatch(rf"\[\s*(?>(?:(?:{quoted})\s*(?:,\s*|(?=\])))+)\]", text):
        return [single or double for single, double in re.findall(quoted, text)]
    raise ValueError(f"looks like a list, but is {fault}")


def _split(text: str) -> list[str]:
    if "\n" in text and _BULLET.match(text):
        text = _BULLET.sub("", text)
    if _SINGLE_QUOTED_LIST.fullmatch(text):
        return re.findall(_SINGLE_QUOTED, text)
    items = []
    for straight, curly, plain in _ITEM.findall(text):
        if plain.startswith(('"', "“")) and sum(map(plain.count, '"“”')) % 2:
            raise ValueError(f"the double quote that opens {quote(plain)} is not closed there")
        items.append(straight.replace('""', '"') or curly or plain.strip())
    if len(items) > 1 and text[0] + text[-1] == "[]" and "]" not in items[0]:
        raise ValueError('looks like a list, but is not JSON. Write ["a", "b"], or just a, b')
    return items


def _tool_call(call: Any) -> Any:
    if isinstance(call, str) and re.search(r"[(){}\[\]]", call):
        raise ValueError(
            f'{quote(call)} is not a tool name. Write [{{"name": ..., "arguments": {{...}}}}]'
        )
    if not isinstance(call, dict):
        return call
    if isinstance(call.get("function"), dict):
        call = call["function"]
    # Any other key is left in, to be refused by name: it may be the arguments, misspelt.
    unused = ("id", "callid", "type", "index", "status", "description", "reasoning", "output")
    kept = {key: value for key, value in call.items() if squash(key) not in unused}
    return {"arguments" if squash(k) in _ARGUMENT_KEYS else k: v for k, v in kept.items()}


# Figures are read by `figures.py`, and any other column is text.
READERS: dict[str, Callable[[Any], Any]] = {
    "expected_keywords": as_items,
    "forbidden_keywords": as_items,
    "category": _one_of(Category),
    "priority": _one_of(Priority),
    "status": _one_of(Status),
    "expected_format": _one_of(Format),
    "keyword_match": _one_of(KeywordMatch),
    "expected_patterns": as_patterns,
    "forbidden_patterns": as_patterns,
    "expected_tools": as_tool_calls,
    "forbidden_tools": as_tool_calls,
    "json_schema": lambda cell: as_text(as_json(cell)),
    "detectors": _several_of(Detector),
    "tags": as_items,
    "vars": as_json,
    "response": as_response,
    "error": as_error,
    "tool_calls": as_tool_calls,
    "trial": lambda cell: as_text(cell, numbers=True),
    "simulated": as_simulated,
}
