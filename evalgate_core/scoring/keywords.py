"""When a keyword is present in a response, and when it is only a near miss."""

import re
from collections.abc import Iterator
from functools import cached_property
from itertools import chain, islice

from evalgate_core.domain.cases import KeywordMatch
from evalgate_core.scoring.edges import SURE_EDGES, SURE_WORD_EDGES, ends_on_edge, starts_on_edge
from evalgate_core.scoring.endings import inflections, stem
from evalgate_core.scoring.readings import Reading, Readings, sift
from evalgate_core.scoring.rewrites import ACCENTS, INVISIBLES, SEPARATORS, SPELLING, Span

Words = list[str]

_LETTERS = re.compile(r"[^\W\d_]+")
_LETTERS_OR_DIGITS = re.compile(r"[^\W\d_]+|\d+")
_HYPHENATED = re.compile(r"(?<![^\W\d_])[^\W\d_]++(?:-[^\W\d_]++)+")
_SPACE = re.compile(r"\s+")
_LEADING_STAR = re.compile(r"\*[^*\s]")
_TRAILING_STAR = re.compile(r"[^*\s]\*$")
_SPREAD_OUT_CHARACTERS = 6
_SPREAD_OUT_DIGITS = 3
_MOST_PREPARED = 65_536


class Keyword:
    """A keyword prepared for searching. Nothing is compiled, so 100,000 distinct ones are cheap."""

    # The `__dict__` is made only for the few that need a cached property.
    __slots__ = (
        "__dict__",
        "_literal",
        "_stem",
        "_sure_edges",
        "_visible",
        "_whole_word",
        "identity",
        "open_end",
        "open_start",
        "sieve",
        "text",
    )

    def __init__(self, text: str, whole_word: bool) -> None:
        self.text = text
        self._whole_word = whole_word
        self.open_start = self.open_end = False
        if text.isascii() and text.isalpha():  # One plain word, as most are, has nothing to undo.
            literal = visible = text if text.islower() else text.lower()
            self.sieve = self._stem = stem(literal)
            self._sure_edges = SURE_WORD_EDGES
        else:
            literal = self._without_wildcards(SPELLING(text).casefold().strip())
            # An invisible character pasted in with a keyword must not stop it from matching.
            visible = " ".join(SPELLING(INVISIBLES(literal)).split())
            longest_run = max(_LETTERS_OR_DIGITS.findall(visible), key=len, default="")
            self._stem = stem(longest_run)
            self.sieve = sift(self._stem)
            self._sure_edges = SURE_EDGES
        self._literal, self._visible = literal, visible
        opened = self.open_start or self.open_end
        self.identity = (visible, self.open_start, self.open_end) if opened else visible

    def _without_wildcards(self, text: str) -> str:
        if "*" in text and _LETTERS_OR_DIGITS.search(text):
            self.open_start = bool(_LEADING_STAR.match(text))
            self.open_end = bool(_TRAILING_STAR.search(text))
        return text[self.open_start : len(text) - self.open_end]

    @property
    def _words(self) -> Words:
        return self._literal.split()

    def is_in(self, response: Readings) -> bool:
        # Most keywords that are present first appear between marks that are always edges.
        folded = response.folded
        if (start := folded.find(self._literal)) > 0:
            end, edges = start + len(self._literal), self._sure_edges
            if folded[start - 1] in edges and folded[end : end + 1] in edges:
                return True
        return self._present_in(response, 1) is not None

    def find(self, response: Readings, most: int = 1) -> list[Span]:
        """Up to `most` places in the original text where the keyword is present."""
        if not (present := self._present_in(response, most)):
            return []
        reading, matches = present
        spans: list[Span] = []
        for start, end in sorted(matches):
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

    def _present_in(self, response: Readings, most: int) -> tuple[Reading, list[Span]] | None:
        """The first reading that has the keyword, and up to `most` places in it."""
        if self.sieve not in response.sifted:
            return None
        if matches := list(islice(self._matches(response.written), most)):
            return response.written, matches
        for reading in response.visible[1:]:
            if matches := list(islice(self._matches(reading), most)):
                return reading, matches
        return None

    def _matches(self, reading: Reading) -> Iterator[Span]:
        text, folded = reading.text, reading.folded
        for words in self._forms(folded):
            for start, end in _occurrences(words, folded):
                if (self.open_start or starts_on_edge(text, start)) and (
                    self.open_end or ends_on_edge(text, end)
                ):
                    yield start, end

    def _forms(self, folded: str) -> Iterator[Words]:
        """Those that are worth looking for in the text."""
        yield self._words
        if self._stem in folded:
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


class _Prepared(dict[str, Keyword]):
    """Keywords by their text, prepared on first use. Several times quicker than `lru_cache`."""

    def __init__(self, whole_word: bool) -> None:
        self._whole_word = whole_word

    def __missing__(self, text: str) -> Keyword:
        if len(self) >= _MOST_PREPARED:
            self.clear()
        prepared = self[text] = Keyword(text, self._whole_word)
        return prepared


PREPARED: dict[KeywordMatch, _Prepared] = {"smart": _Prepared(False), "whole_word": _Prepared(True)}


def distinct_keywords(texts: tuple[str, ...], match: KeywordMatch) -> list[Keyword]:
    """Spellings of one keyword count once."""
    prepared = PREPARED[match]
    distinct: dict[object, Keyword] = {}
    for text in texts:
        keyword = prepared[text]
        distinct.setdefault(keyword.identity, keyword)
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
