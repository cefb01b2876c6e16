"""Looks a quote up in the text that it claims to come from. No model is involved."""

import re
import unicodedata
from functools import lru_cache

from evalgate_core.domain.fields import is_blank

MIN_WORDS = 3
MIN_LETTERS = 12
MIN_WIDE_LETTERS = 6  # Han, kana and Hangul say in one character what takes several letters.

_ALIKE = str.maketrans('‘’‚“”„"‐‑‒–—−', "'''''''------", "*`")
_EDGES = " '.,;:"


def find_quote(quote: str, text: str) -> tuple[int, int] | None:
    """Where the quote stands in the text. None if it is absent, or too slight to be evidence.

    Letter case, white space, kinds of quotation mark and dash, Markdown emphasis and the
    punctuation around the quote are ignored. Every word must be there, in order, with no gap.
    """
    wanted = _plain(quote)[0].strip(_EDGES)
    plain, origins = _plain_text(text)
    start = plain.find(wanted)
    if not wanted or start < 0 or _is_slight(wanted, plain):
        return None
    return origins[start], origins[start + len(wanted) - 1] + 1


def _is_slight(quote: str, text: str) -> bool:
    words = re.findall(r"\w+", quote)
    letters = "".join(words)
    if sum(unicodedata.east_asian_width(letter) == "W" for letter in letters) >= MIN_WIDE_LETTERS:
        return False
    if len(words) >= MIN_WORDS and len(letters) >= MIN_LETTERS:
        return False
    # All of a very short response is the best evidence that there can be.
    return quote != text.strip(_EDGES) and (not words or words != re.findall(r"\w+", text))


def _plain(text: str) -> tuple[str, list[int]]:
    """The text as it is compared, and where each of its characters came from."""
    characters: list[str] = []
    origins: list[int] = []
    for position, original in enumerate(text):
        for character in _fold(original):
            if character != " " or characters[-1:] != [" "]:
                characters.append(character)
                origins.append(position)
    return "".join(characters), origins


_plain_text = lru_cache(maxsize=8)(_plain)


@lru_cache(maxsize=4096)
def _fold(character: str) -> str:
    if is_blank(character):
        return " " if character.isspace() else ""
    return unicodedata.normalize("NFKD", character).casefold().translate(_ALIKE)
