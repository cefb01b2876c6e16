"""Regular English endings. Irregular forms and other languages' endings are not known."""

import re

_SHORTEST_WITH_PLURAL = 3
_SHORTEST_VERB = 4
_CONSONANT_Y = re.compile(r"[^aeiou]y$")
_SHORT_VOWEL_END = re.compile(r"(?:[^aeiou]|qu)[aeiou][bcdfgklmnprstvz]$")
_ONE_SYLLABLE = re.compile(r"(?:[^aeiouy]|qu)*[aeiou][^aeiou]")


def inflections(word: str) -> list[str]:
    """The plural, -ed and -ing forms of a lower-case word, as far as its length allows."""
    if len(word) < _SHORTEST_WITH_PLURAL:
        return []
    return _plurals(word) + (_verb_forms(word) if len(word) >= _SHORTEST_VERB else [])


def stem(word: str) -> str:
    """The start that a word shares with all its inflections."""
    if not word.endswith(("e", "y")):
        return word
    return word[:-2] if word.endswith("ie") else word[:-1]


def _plurals(word: str) -> list[str]:
    if _CONSONANT_Y.search(word):
        return [word[:-1] + "ies"]
    if word.endswith("z"):
        return [word + "es", word + "zes"]
    if word.endswith(("s", "x", "sh")):
        return [word + "es"]
    if word.endswith(("o", "ch")):
        return [word + "es", word + "s"]  # heroes and photos, matches and epochs
    return [word + "s"]


def _verb_forms(word: str) -> list[str]:
    if word.endswith("ie"):
        return [word + "d", word[:-2] + "ying"]
    if word.endswith(("ee", "oe", "ye")):
        return [word + "d", word + "ing"]
    if word.endswith("e"):
        return [word + "d", word[:-1] + "ing"]
    if _CONSONANT_Y.search(word):
        return [word[:-1] + "ied", word + "ing"]
    roots = [word]
    if _SHORT_VOWEL_END.search(word):
        doubled = word + ("k" if word.endswith("c") else word[-1])
        # One syllable always doubles: "stared" is not a form of "star". Longer words vary.
        roots = [doubled] if _ONE_SYLLABLE.fullmatch(word) else [word, doubled]
    return [root + ending for root in roots for ending in ("ed", "ing")]
