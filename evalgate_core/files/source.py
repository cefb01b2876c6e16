"""Where a file's bytes come from, and how they become text."""

import io
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import BinaryIO, Self, TextIO

from evalgate_core.errors import InputError
from evalgate_core.limits import MAX_FILE_BYTES

_BLOCK = 64 * 1024
# In order of preference: bytes that are valid UTF-8 are never anything else.
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
_GARBLED = 0.2


@dataclass(frozen=True)
class Source:
    """A file on disk, an upload or pasted cells. It can be read more than once."""

    name: str
    content: Path | bytes
    pasted: bool = False

    def __post_init__(self) -> None:
        content = self.content
        size = len(content) if isinstance(content, bytes) else content.stat().st_size
        if size > MAX_FILE_BYTES:
            raise InputError(f"{self.name} is over the limit of 500 MB a file.")

    @classmethod
    def from_path(cls, path: Path) -> Self:
        try:
            with path.open("rb") as stream:
                # A pipe can be read only once.
                return cls(str(path), path if path.is_file() else stream.read(MAX_FILE_BYTES + 1))
        except OSError as error:
            raise InputError(f"{path} cannot be read: {error.strerror}.") from None

    @classmethod
    def from_paste(cls, text: str) -> Self:
        return cls("Pasted cells", text.encode(errors="replace"), pasted=True)

    @property
    def suffix(self) -> str:
        return Path(self.name).suffix.lower()

    def open(self) -> BinaryIO:
        content = self.content
        return io.BytesIO(content) if isinstance(content, bytes) else content.open("rb")

    def rough_rows(self) -> int:
        """A quick overestimate, from the line breaks or the JSON objects."""
        with self.open() as stream:
            blocks = iter(lambda: stream.read(_BLOCK), b"")
            return sum(block.count(b"\n") or block.count(b"{") for block in blocks)

    def text(self) -> TextIO:
        """The text as a stream, so that no copy of a large file is held."""
        return io.TextIOWrapper(encoding=self._encoding, buffer=self.open(), newline="")

    @cached_property
    def _encoding(self) -> str:
        from charset_normalizer import from_bytes

        # Left to rank by looks, it takes UTF-8 with a zero-width space for Windows text, which
        # would hide a leak. So every encoding that fits is kept, and our order decides.
        with self.open() as stream:
            matches = from_bytes(
                stream.read(), cp_isolation=_ENCODINGS, threshold=10, preemptive_behaviour=False
            )
        fitting = [m.encoding for m in matches if m.encoding != "cp1252" or m.chaos < _GARBLED]
        if not fitting:
            raise InputError(
                f"{self.name} is not UTF-8, UTF-16 or Windows-1252 text. Save it as UTF-8."
            )
        return min(fitting, key=_ENCODINGS.index).replace("utf_8", "utf_8_sig")
