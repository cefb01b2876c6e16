"""The ways one response can be read: as written, with disguises removed, with markup undone."""

import re
import unicodedata

from evalgate_core.scoring.rewrites import (
    ACCENTS,
    JSON_ESCAPES,
    LINKS,
    MARKS,
    SPELLING,
    TAGS,
    WEB_ESCAPES,
    Rewrite,
    Span,
)

_NOT_ALPHANUMERIC = bytes(code for code in range(128) if not chr(code).isalnum())
_LOWER_CASE = bytes(range(256)).lower()
_ENTITY, _PERCENT_ESCAPE = re.compile(r"&[#A-Za-z]"), re.compile(r"%[0-9A-Fa-f]{2}")


def sift(text: str) -> str:
    """Only the ASCII letters and digits that the text holds, in lower case.

    No spelling, mark or separator changes this, so a keyword whose sifted stem is not in the
    sifted response cannot be in it. That settles most keywords in a single search.
    """
    if not text.isascii():
        text = unicodedata.normalize("NFKD", text)
        text = text.replace("ß", "ss").replace("ẞ", "ss")  # No other letter folds into ASCII.
    return text.encode("ascii", "ignore").translate(_LOWER_CASE, _NOT_ALPHANUMERIC).decode()


class Reading:
    """A text after some rewrites, which remembers how to get back to the original."""

    __slots__ = ("_folded", "_rewrite", "_source", "text")

    def __init__(
        self, text: str, source: "Reading | None" = None, rewrite: Rewrite | None = None
    ) -> None:
        self.text = text
        self._folded: str | None = None
        self._source = source
        self._rewrite = rewrite

    @property
    def folded(self) -> str:
        """In one letter case. After SPELLING, this leaves each character in its place."""
        if self._folded is None:
            self._folded = self.text.casefold()
        return self._folded

    def then(self, *rewrites: Rewrite) -> "Reading":
        """Gives this same reading where the rewrites change nothing."""
        reading = self
        for rewrite in rewrites:
            if (text := rewrite(reading.text)) != reading.text:
                reading = Reading(text, reading, rewrite)
        return reading

    def locate(self, spans: list[Span]) -> list[Span]:
        """Where ordered spans of this reading stand in the original."""
        if self._source is None or self._rewrite is None:
            return spans
        return self._source.locate(self._rewrite.trace(self._source.text, spans))


class Readings:
    """Every reading of one response. Each is made only when a keyword gets that far."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.original = Reading(text)
        self._decoded = self.original.then(JSON_ESCAPES) if "\\" in text else self.original
        self.written = self.original if text.isascii() else self.original.then(SPELLING)
        self._visible: list[Reading] | None = None
        self._loose: list[Reading] | None = None
        self._unmarked = self._without_markup()
        self.folded = self.written.folded
        self.sifted = sift(self.folded)
        if self._decoded is not self.original:
            self.sifted += " " + sift(self._decoded.text)
        for reading in self._unmarked:
            self.sifted += " " + sift(reading.text)

    def _without_markup(self) -> list[Reading]:
        decoded, text = self._decoded, self._decoded.text
        escaped = ("&" in text and _ENTITY.search(text)) or (
            "%" in text and _PERCENT_ESCAPE.search(text)
        )
        if not (escaped or "<" in text or ("]" in text and "](" in text)):
            return []
        # A leak may be split by a tag or stand inside one, so both are kept.
        both = decoded.then(TAGS, LINKS, WEB_ESCAPES), decoded.then(WEB_ESCAPES)
        return [reading for reading in both if reading is not decoded]

    @property
    def visible(self) -> list[Reading]:
        """The readings in which a keyword counts as present, the one as written first."""
        if self._visible is None:
            others = {self._decoded: None, self._decoded.then(MARKS): None}
            others.pop(self.original, None)
            self._visible = [self.written, *(other.then(SPELLING) for other in others)]
        return self._visible

    @property
    def loose(self) -> list[Reading]:
        """The further readings in which a keyword is only a near miss, all without accents."""
        if self._loose is None:
            readings = [reading.then(ACCENTS) for reading in self.visible]
            for reading in self._unmarked:
                readings.append(reading.then(SPELLING, ACCENTS))
                readings.append(reading.then(MARKS, SPELLING, ACCENTS))
            self._loose = readings
        return self._loose
