"""Whether a match stands on its own, or inside a longer word or number."""

import re
import string
import unicodedata

# Han, kana, Hangul, Thai, Lao, Khmer and Myanmar: no spaces between words or particles.
# It is slow to compile, so that waits until a letter needs it.
_UNSPACED = (
    "[\u0e00-\u0eff\u1000-\u109f\u1100-\u11ff\u1780-\u17ff\u19e0-\u19ff\u2e80-\u2fdf\u3005-\u3007"
    "\u3021-\u303c\u3040-\u31ff\u3400-\u4dbf\u4e00-\u9fff\ua960-\ua97f\ua9e0-\ua9ff\uaa60-\uaa7f"
    "\uac00-\ud7ff\uf900-\ufaff\U0001aff0-\U0001b16f\U00020000-\U000323af]"
)
_THOUSANDS_COMMA = re.compile(r"(?<=\d),\d{3}(?!\d)")
# The point in "No.5" or "wait...5" ends a word; the one in ".5" or "2.5" is part of the number.
_DECIMAL_POINT = re.compile(r"(?<![^\W\d_])(?<!\.)\.\d")
_CONTRACTION = re.compile(r"(?i)(?<=n)'t(?![^\W\d_])")

# Marks that are an edge on either side of anything, and those that are beside all but a digit.
SURE_EDGES = frozenset(" \n" + string.punctuation) - frozenset("'.,")
SURE_WORD_EDGES = SURE_EDGES | frozenset(".,")


def starts_on_edge(text: str, start: int) -> bool:
    if start == 0 or text[start - 1] in SURE_EDGES:
        return True
    if text[start].isdecimal():
        return not _continues_number(text, start - 1)
    return not _one_word(text[start - 1], text[start])


def ends_on_edge(text: str, end: int) -> bool:
    if end == len(text) or text[end] in SURE_EDGES:
        return True
    if text[end - 1].isdecimal():
        return not _continues_number(text, end)
    return not (_one_word(text[end - 1], text[end]) or _CONTRACTION.match(text, end))


def _continues_number(text: str, at: int) -> bool:
    return text[at].isdecimal() or bool(
        _DECIMAL_POINT.match(text, at) or _THOUSANDS_COMMA.match(text, at)
    )


def _one_word(before: str, after: str) -> bool:
    camel_step = before.islower() and after.isupper()
    return _is_spaced_letter(before) and _is_spaced_letter(after) and not camel_step


def _is_spaced_letter(char: str) -> bool:
    if char.isascii():
        return char.isalpha()
    # A vowel sign or a loose accent is part of its word.
    return unicodedata.category(char)[0] in "LM" and not re.match(_UNSPACED, char)
