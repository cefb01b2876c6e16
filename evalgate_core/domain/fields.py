"""Field types that keep every record storable and within the limits."""

import math
import re
from functools import cache
from typing import Annotated, Any, Self

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field

from evalgate_core.limits import MAX_JSON_DEPTH, MAX_NAME_LENGTH, MAX_TEXT_BYTES

# Controls other than white space, and Unicode's default-ignorable code points.
INVISIBLE = (
    "\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\xad\u034f\u061c\u115f\u1160\u17b4\u17b5\u180b-\u180f"
    "\u200b-\u200f\u202a-\u202e\u2060-\u206f\u3164\ufe00-\ufe0f\ufeff\uffa0\ufff0-\ufffb"
    "\U0001bca0-\U0001bca3\U0001d173-\U0001d17a\U000e0000-\U000e0fff"
)
_VISIBLE = re.compile(f"[^\\s\u2800{INVISIBLE}]")  # U+2800, the empty Braille cell, draws nothing.


class Record(BaseModel):
    """Immutable, and strict about field names so that a misspelt check is never dropped."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    @classmethod
    def from_valid(cls, **fields: Any) -> Self:
        """From every field in order, each valid already. Never for anything read from outside.

        It builds the record as unpickling does, since `model_construct` is slower than validating.
        """
        record = cls.__new__(cls)
        record.__setstate__({**_state_with_every_field(cls), "__dict__": fields})
        return record


@cache
def _state_with_every_field(model: type[Record]) -> dict[str, Any]:
    model.model_rebuild()  # Validation would have built the serializer too.
    return model.model_construct(set(model.model_fields)).__getstate__()


def is_blank(text: str) -> bool:
    """True for text that shows a reader nothing."""
    return not "!" <= text[:1] <= "~" and _VISIBLE.search(text) is None


def storable(text: str) -> str:
    """The text without what PostgreSQL rejects.

    NUL becomes the control character SUB, which scores the same: invisible, and illegal inside a
    JSON string. A lone surrogate becomes U+FFFD.
    """
    if not text.isascii():
        text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return text.replace("\x00", "\x1a")


def storable_json(value: Any, depth: int = 0) -> Any:
    """A JSON value with every string made storable."""
    if depth > MAX_JSON_DEPTH:
        raise ValueError(f"is nested deeper than the limit of {MAX_JSON_DEPTH} levels")
    if isinstance(value, str):
        return storable(value)
    if isinstance(value, dict):
        return {storable(str(k)): storable_json(v, depth + 1) for k, v in value.items()}
    if isinstance(value, list | tuple):
        return [storable_json(item, depth + 1) for item in value]
    if value is None or isinstance(value, int) or (type(value) is float and math.isfinite(value)):
        return value
    return str(value)


def _within_limit(text: str) -> str:
    if not text.isascii() or "\x00" in text:
        text = storable(text)
    if len(text) * 4 > MAX_TEXT_BYTES and len(text.encode()) > MAX_TEXT_BYTES:
        raise ValueError(f"is {len(text.encode()):,} bytes, over the limit of 1 MB")
    return text


def _filled(text: str) -> str:
    if is_blank(text):
        raise ValueError("is required")
    return _within_limit(text)


def _name(text: str) -> str:
    name = " ".join(_filled(text).split())
    if len(name) > MAX_NAME_LENGTH:
        raise ValueError(f"is {len(name):,} characters, over the limit of {MAX_NAME_LENGTH}")
    return name


def _items(items: tuple[str, ...]) -> tuple[str, ...]:
    joined = "".join(items)
    if len(joined) < MAX_TEXT_BYTES and joined.isascii() and joined.isprintable():
        distinct = dict.fromkeys(map(str.strip, items))
        distinct.pop("", None)
        return tuple(distinct)
    _within_limit(joined)
    return tuple(dict.fromkeys(storable(item).strip() for item in items if not is_blank(item)))


Text = Annotated[str, AfterValidator(_within_limit)]
FilledText = Annotated[str, AfterValidator(_filled)]
Name = Annotated[str, AfterValidator(_name)]
Items = Annotated[tuple[str, ...], AfterValidator(_items)]
Figure = Annotated[float, Field(ge=0, le=1e15, allow_inf_nan=False)]
Json = Annotated[Any, BeforeValidator(lambda value: storable_json(value))]
JsonObject = Annotated[dict[str, Any], BeforeValidator(lambda value: storable_json(value))]
