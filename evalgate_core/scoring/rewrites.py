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
    r'\\(?:u(?i:d[89ab][0-9a-f]{2})\\u(?i:d[c-f][0-9a-f]{2})|u(?i:[0-9a-f]{4})|["\\/bfnrt])'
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
    return "".join(char if len(folded := char.casefold()) == 1 else folded for char in text)


def _unaccented(text: str) -> str:
    if text.isascii():
        return text
    return unicodedata.normalize("NFC", _ACCENT.sub("", unicodedata.normalize("NFD", text)))


@lru_cache(maxsize=1024)
def _unescaped_one(escape: str) -> str:
    return str(json.loads(f'"{escape}"'))


def _unescaped(text: str) -> str:
    # Line breaks and quotes are often the only escapes. A backslash left over shows otherwise.
    if "\\" not in (plain := text.replace("\\n", "\n").replace('\\"', '"')):
        return plain
    return _JSON_ESCAPE.sub(lambda escape: _unescaped_one(escape[0]), text)


def _removal(pattern: str) -> Rewrite:
    pieces = re.compile(pattern)
    return Rewrite(pieces, lambda _: "", lambda text: pieces.sub("", text))


SPELLING = Rewrite(_CLUSTER, _plain_spelling, _plain_spelling)
ACCENTS = Rewrite(_CLUSTER, _unaccented, _unaccented)
JSON_ESCAPES = Rewrite(_JSON_ESCAPE, _unescaped_one, _unescaped)
INVISIBLES = _removal(f"[{INVISIBLE}]+")
MARKS = _removal(f"[*`~＊｀～{INVISIBLE}]+")
TAGS = _removal(r"<(?:/?[A-Za-z]|!--)[^<>]*+>")
LINKS = Rewrite(
    re.compile(r"\[[^\[\]]*+\]\((?:[^()\[]|\([^()\[]*+\))*+\)"),
    lambda link: link[1 : link.index("]")],
)
WEB_ESCAPES = Rewrite(
    re.compile(
        r"&(?:#[0-9]{1,32}|#[xX][0-9A-Fa-f]{1,32}|[A-Za-z0-9]{2,32});?|(?:%[0-9A-Fa-f]{2})+"
    ),
    lambda escape: html.unescape(escape) if escape[0] == "&" else unquote(escape),
)
SEPARATORS = _removal(r"[\W_]+")
