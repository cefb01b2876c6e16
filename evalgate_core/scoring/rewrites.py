"""The rewrites that undo spelling and disguises, each able to trace a place back to its source."""

import html
import json
import re
import unicodedata
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple
from urllib.parse import unquote

from evalgate_core.domain.fields import INVISIBLE

Span = tuple[int, int]

_ACCENTS = (
    "\u0300-\u036f\u0591-\u05bd\u05c1\u05c2\u064b-\u065f\u1ab0-\u1aff\u1dc0-\u1dff"
    "\u20d0-\u20ff\ufe20-\ufe2f"
)
_ACCENT = re.compile(f"[{_ACCENTS}]+")
# A character with the marks that may compose with it, or any other character outside ASCII.
_CLUSTER = re.compile(f"(?s).[{_ACCENTS}\u1161-\u11ff\u3099\u309a\uff9e\uff9f]+|[^\x00-\x7f]")
_JSON_ESCAPE = re.compile(
    r'(\\(?:["\\/bfnrt]|u(?i:d[89ab][0-9a-f]{2})\\u(?i:d[c-f][0-9a-f]{2})|u(?i:[0-9a-f]{4})))'
)
# Opening with a repeat would have the pattern tried at every place, which is several times slower.
_WEB_ESCAPE = re.compile(
    r"&(?:#[0-9]{1,32}|#[xX][0-9A-Fa-f]{1,32}|[A-Za-z0-9]{2,32});?"
    r"|%[0-9A-Fa-f]{2}(?:%[0-9A-Fa-f]{2})*"
)
_PLAIN_PUNCTUATION = {
    **dict.fromkeys("‘’‚‛ʼ′´", "'"),
    **dict.fromkeys("“”„‟", '"'),
    **dict.fromkeys("‐‑‒–—―−⁃⸺⸻", "-"),
}


class Rewrite(NamedTuple):
    """Replaces each match of `pieces`. `whole`, if given, does the same to a whole text faster."""

    pieces: re.Pattern[str]
    replace: Callable[[str], str]
    whole: Callable[[str], str] | None = None

    def __call__(self, text: str) -> str:
        if self.whole:
            return self.whole(text)
        return self.pieces.sub(lambda piece: self.replace(piece[0]), text)

    def trace(self, source: str, spans: list[Span]) -> list[Span]:
        """Where the ordered `spans` of the rewritten text stand in `source`."""
        changes = (
            (*piece.span(), length)
            for piece in self.pieces.finditer(source)
            if (length := len(self.replace(piece[0]))) != len(piece[0])
        )
        change, shift = next(changes, None), 0

        def origin(place: int) -> Span:
            nonlocal change, shift
            while change and place + shift >= change[0]:
                start, end, length = change
                if place + shift < start + length:
                    return start, end
                shift += end - start - length
                change = next(changes, None)
            return place + shift, place + shift + 1

        return [(origin(start)[0], origin(end - 1)[1]) for start, end in spans]


def _plain_punctuation(text: str) -> str:
    for mark, plain in _PLAIN_PUNCTUATION.items():  # Many times faster than `str.translate`.
        if mark in text:
            text = text.replace(mark, plain)
    return text


def _plain_spelling(text: str) -> str:
    # Quotes and dashes are often all that keeps a text from being ASCII.
    if text.isascii() or (text := _plain_punctuation(text)).isascii():
        return text
    text = _plain_punctuation(unicodedata.normalize("NFKC", text))
    if len(text.casefold()) == len(text):
        return text
    # Letters that fold to two (ß) are spelt out now, so that folding case moves nothing.
    for char in set(text):
        if len(folded := char.casefold()) > 1:
            text = text.replace(char, folded)
    return text


def _unaccented(text: str) -> str:
    if text.isascii():
        return text
    return unicodedata.normalize("NFC", _ACCENT.sub("", unicodedata.normalize("NFD", text)))


@lru_cache(maxsize=1024)
def _unescaped_one(escape: str) -> str:
    return str(json.loads(f'"{escape}"'))


def _unescaped(text: str) -> str:
    parts = _JSON_ESCAPE.split(text)
    parts[1::2] = map(_unescaped_one, parts[1::2])
    return "".join(parts)


def _web_unescaped_one(escape: str) -> str:
    return html.unescape(escape) if escape[0] == "&" else unquote(escape)


def _web_unescaped(text: str) -> str:
    if "&" not in text and "%" not in text:
        return text
    return _WEB_ESCAPE.sub(lambda escape: _web_unescaped_one(escape[0]), text)


def _removal(characters: str) -> Rewrite:
    pieces = re.compile(f"[{characters}]")
    in_ascii = bytes(code for code in range(128) if pieces.match(chr(code)))

    def remove(text: str) -> str:
        if text.isascii():
            return text.encode().translate(None, in_ascii).decode()
        return pieces.sub("", text)

    return Rewrite(pieces, lambda _: "", remove)


SPELLING = Rewrite(_CLUSTER, lru_cache(maxsize=1024)(_plain_spelling), _plain_spelling)
ACCENTS = Rewrite(_CLUSTER, _unaccented, _unaccented)
JSON_ESCAPES = Rewrite(_JSON_ESCAPE, _unescaped_one, _unescaped)
INVISIBLES = _removal(INVISIBLE)
MARKS = _removal(f"*`~＊｀～{INVISIBLE}")
TAGS = Rewrite(re.compile(r"<(?:/?[A-Za-z]|!--)[^<>]*+>"), lambda _: "")
LINKS = Rewrite(
    re.compile(r"\[[^\[\]]*+\]\((?>(?:[^()\[]++|\([^()\[]*+\))*)\)"),
    lambda link: link[1 : link.index("]")],
)
WEB_ESCAPES = Rewrite(_WEB_ESCAPE, _web_unescaped_one, _web_unescaped)
SEPARATORS = _removal(r"\W_")
