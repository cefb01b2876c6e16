"""When a keyword is present in a response, and when it is only a near miss."""

import re
from collections.abc import Iterator
from functools import cached_property, lru_cache
from itertools import chain, islice

from evalgate_core.scoring.edges import ends_on_edge, starts_on_edge
from evalgate_core.scoring.endings import inflections, stem
from evalgate_core.scoring.readings import Reading, Readings, sift
from evalgate_core.scoring.rewrites import ACCENTS, INVISIBLES, SEPARATORS, SPELLING, Span
from evalgate_core.wording import quote

Words = list[str]

_LETTERS = re.compile(r"[^\W\d_]+")
_LETTERS_OR_DIGITS = re.compile(r"[^\W\d_]+|\d+")
_HYPHENATED = re.compile(r"(?<![^\W\d_])[^\W\d_]++(?:-[^\W\d_]++)+")
_SPACE = re.compile(r"\s+")
_LEADING_STAR = re.compile(r"\*[^*\s]")
_TRAILING_STAR = re.compile(r"[^*\s]\*$")
_SPREAD_OUT_CHARACTERS = 6
_SPREAD_OUT_DIGITS = 3


class Keyword:
    """A keyword prepared for searching. Nothing is compiled, so 100,000 distinct ones are cheap."""

    def __init__(self, text: str, whole_word: bool) -> None:
        self.text = text
        self._whole_word = whole_word
        self.open_start = self.open_end = False
        if text.isascii() and text.isalpha():  # One plain word, as most are, has nothing to undo.
            literal = visible = text.lower()
            self.sieve = stem(literal)
        else:
            literal = self._without_wildcards(SPELLING(text).casefold().strip())
            # An invisible character pasted in with a keyword must not stop it from matching.
            visible = " ".join(SPELLING(INVISIBLES(literal)).split())
            longest_run = max(_LETTERS_OR_DIGITS.findall(visible), key=len, default="")
            self.sieve = sift(stem(longest_run))
        self._words, self._visible, self._between_spaces = literal.split(), visible, f" {literal} "
        self.identity = f"{self.open_start:d}{self.open_end:d}{visible}"

    def _without_wildcards(self, text: str) -> str:
        if "*" in text and _LETTERS_OR_DIGITS.search(text):
            self.open_start = bool(_LEADING_STAR.match(text))
            self.open_end = bool(_TRAILING_STAR.search(text))
        return text[self.open_start : len(text) - self.open_end]

    @cached_property
    def quoted(self) -> str:
        return quote(self.text)

    def is_in(self, response: Readings) -> bool:
        # Nearly every keyword that is present stands between two spaces, which are always edges.
        if self._between_spaces in response.folded:
            return True
        return self.sieve in response.sifted and self._present_in(response) is not None

    def find(self, response: Readings, most: int = 1) -> list[Span]:
        """Up to `most` places in the original text where the keyword is present."""
        if self.sieve not in response.sifted or not (reading := self._present_in(response)):
            return []
        spans: list[Span] = []
        for start, end in sorted(islice(self._matches(reading), most)):
            if not spans or start >= spans[-1][1]:
                spans.append((start, end))
        return reading.locate(spans)

    def near_miss(self, response: Readings) -> Span | None:
        """Where a keyword that is not present nearly is."""
        if self._whole_word or self.sieve not in response.sifted:
            return None
        # Exact text first: normalising can merge a keyword's edge with what follows it.
        if (start := response.text.find(self.text)) >= 0:
            return start, start + len(self.text)
        for reading in response.visible:
            for span in _occurrences(self._words, reading.folded):
                return reading.locate([span])[0]
        for reading in response.loose:
            for span in _occurrences(self._unaccented, reading.folded):
                return reading.locate([span])[0]
        if self._spread_out and sift(self._spread_out) in response.sifted:
            for reading in response.loose:
                joined = reading.then(SEPARATORS)
                for span in _occurrences([self._spread_out], joined.folded):
                    return joined.locate([span])[0]
        return None

    def _present_in(self, response: Readings) -> Reading | None:
        if any(self._matches(response.written)):
            return response.written
        return next((one for one in response.visible[1:] if any(self._matches(one))), None)

    def _matches(self, reading: Reading) -> Iterator[Span]:
        text, folded = reading.text, reading.folded
        for words in self._forms():
            for start, end in _occurrences(words, folded):
                if (self.open_start or starts_on_edge(text, start)) and (
                    self.open_end or ends_on_edge(text, end)
                ):
                    yield start, end

    def _forms(self) -> Iterator[Words]:
        yield self._words
        yield from self._other_forms

    @cached_property
    def _other_forms(self) -> list[Words]:
        text = self._visible
        forms = [] if text.split() == self._words else [text.split()]
        if not self._whole_word:
            for word in chain(_LETTERS.finditer(text), _HYPHENATED.finditer(text)):
                before, after = text[: word.start()], text[word.end() :]
                forms += [(before + form + after).split() for form in inflections(word[0])]
        return forms

    @cached_property
    def _unaccented(self) -> Words:
        return ACCENTS(self._visible).split()

    @cached_property
    def _spread_out(self) -> str:
        """Its letters and digits, if they are enough to be recognised across any separators."""
        joined = SEPARATORS("".join(self._unaccented))
        digits = sum(map(str.isdecimal, joined))
        enough = len(joined) >= _SPREAD_OUT_CHARACTERS or digits >= _SPREAD_OUT_DIGITS
        return joined if enough else ""


@lru_cache(maxsize=65_536)
def keyword(text: str, whole_word: bool = False) -> Keyword:
    return Keyword(text, whole_word)


def distinct_keywords(texts: tuple[str, ...], whole_word: bool) -> list[Keyword]:
    """Spellings of one keyword count once."""
    distinct: dict[str, Keyword] = {}
    for text in texts:
        prepared = keyword(text, whole_word)
        distinct.setdefault(prepared.identity, prepared)
    return list(distinct.values())


def _occurrences(words: Words, text: str) -> Iterator[Span]:
    """Every place where the words stand in order with only white space between them."""
    start = text.find(words[0]) if words else -1
    while start >= 0:
        end = start + len(words[0])
        for word in words[1:]:
            gap = _SPACE.match(text, end)
            if not gap or not text.startswith(word, gap.end()):
                break
            end = gap.end() + len(word)
        else:
            yield start, end
        start = text.find(words[0], start + 1)
