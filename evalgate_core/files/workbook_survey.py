"""Looks through a workbook's XML before it is loaded.

The loader builds each sheet as a full rectangle and copies each shared string into every cell
that uses it, so a few kilobytes can ask for all memory. Nor does it tell `0042` or `50%` from a
plain number, or an uncalculated formula from a blank.
"""

import posixpath
import zlib
from collections.abc import Callable
from functools import cache
from xml.parsers import expat
from zipfile import BadZipFile, ZipFile

from evalgate_core.errors import InputError
from evalgate_core.files.source import Source
from evalgate_core.limits import MAX_FILE_BYTES

_MAX_CELLS = 10_000_000
# General, whole numbers and text: each shows what was typed.
_PLAIN_FORMAT_IDS = ("0", "1", "49")
_PLAIN_FORMAT_CODES = ("general", "0", "@")
_TOO_LARGE = "is over the limit of 500 MB a file once unpacked"

Attributes = dict[str, str]


class _TooLargeError(Exception):
    pass


class SheetSurvey:
    """Positions are (row, column), from zero."""

    def __init__(self, formatted_styles: set[str], string_sizes: list[int]) -> None:
        self.formatted: set[tuple[int, int]] = set()
        self.uncalculated: set[tuple[int, int]] = set()
        self.shared_bytes = self.filled_rows = self.height = self.width = 0
        self._formatted_styles, self._string_sizes = formatted_styles, string_sizes
        self._row = self._column = -1
        self._cell: Attributes = {}
        self._in_value, self._value, self._merged_rows = False, "", 0

    def start(self, tag: str, attributes: Attributes) -> None:
        self._end_value()
        if tag == "c":
            self._cell = attributes
            self._column += 1
            if reference := attributes.get("r"):
                self._row, self._column = _position(reference)
        elif tag in ("v", "is", "f"):
            self._in_value = tag == "v"
            self.filled_rows += self._row >= self.height and tag != "f"
            self.height = max(self.height, self._row + 1)
            self.width = max(self.width, self._column + 1)
            if self.height * self.width > _MAX_CELLS:
                raise _TooLargeError
            if tag == "f" and self._cell.get("t") != "str":
                self.uncalculated.add((self._row, self._column))
        elif tag == "row":
            self._row, self._column = int(attributes.get("r", self._row + 2)) - 1, -1
        elif tag == "mergeCell":
            corners = [_position(corner)[0] for corner in attributes["ref"].split(":")]
            self._merged_rows += max(min(corners[-1], self.height) - corners[0], 0)
            if self._merged_rows > _MAX_CELLS:
                raise _TooLargeError

    def text(self, text: str) -> None:
        if self._in_value:
            self._value += text

    def _end_value(self) -> None:
        value, self._value, self._in_value = self._value.strip(), "", False
        if not value:
            return
        self.uncalculated.discard((self._row, self._column))
        if self._cell.get("t") == "s":
            self.shared_bytes += self._string_sizes[int(value)]
        elif self._cell.get("s") in self._formatted_styles:
            self.formatted.add((self._row, self._column))


def survey(source: Source) -> dict[str, SheetSurvey]:
    """Each sheet's survey, by name. Refuses a workbook that is too large to load."""
    try:
        with source.open() as stream, ZipFile(stream) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_FILE_BYTES:
                raise InputError(f"{source.name} {_TOO_LARGE}.")
            sheets = _survey_sheets(archive)
    except _TooLargeError:
        raise InputError(
            f"{source.name} spans more than the limit of {_MAX_CELLS:,} cells. "
            "Clear any stray cell far below or to the right of the table."
        ) from None
    except (BadZipFile, zlib.error, expat.ExpatError, *_MALFORMED) as error:
        raise InputError(f"{source.name} is not a readable XLSX workbook ({error}).") from None
    if sum(sheet.shared_bytes for sheet in sheets.values()) > MAX_FILE_BYTES:
        raise InputError(f"{source.name} {_TOO_LARGE}.")
    return sheets


_MALFORMED = (LookupError, ValueError, EOFError, OSError, RuntimeError)


def _survey_sheets(archive: ZipFile) -> dict[str, SheetSurvey]:
    targets = {
        link["Id"]: posixpath.normpath(posixpath.join("/xl", link["Target"]))[1:]
        for tag, link in _elements(archive, "xl/_rels/workbook.xml.rels")
        if tag == "Relationship"
    }
    styles, sizes = _formatted_styles(archive), _string_sizes(archive)
    sheets: dict[str, SheetSurvey] = {}
    for tag, about in _elements(archive, "xl/workbook.xml"):
        if tag == "sheet":
            sheet = sheets[about["name"]] = SheetSurvey(styles, sizes)
            link = next(value for key, value in about.items() if key.endswith(":id"))
            _parse(archive, targets.pop(link), sheet.start, sheet.text)
            sheet.start("", {})
            if sum(other.height * other.width for other in sheets.values()) > _MAX_CELLS:
                raise _TooLargeError
    if not sheets:
        raise ValueError("it has no sheet")
    return sheets


def _formatted_styles(archive: ZipFile) -> set[str]:
    """The cell styles that show a number in some other form."""
    plain, formats, in_cell_styles = set(_PLAIN_FORMAT_IDS), [], False
    for tag, attributes in _elements(archive, "xl/styles.xml"):
        if tag == "numFmt" and attributes["formatCode"].lower() in _PLAIN_FORMAT_CODES:
            plain.add(attributes["numFmtId"])
        elif tag in ("cellXfs", "cellStyleXfs"):
            in_cell_styles = tag == "cellXfs"
        elif tag == "xf" and in_cell_styles:
            formats.append(attributes.get("numFmtId", "0"))
    return {str(style) for style, format_id in enumerate(formats) if format_id not in plain}


def _string_sizes(archive: ZipFile) -> list[int]:
    sizes = [0]

    def start(tag: str, _: Attributes) -> None:
        if tag == "si":
            sizes.append(0)
            if len(sizes) > _MAX_CELLS:
                raise _TooLargeError

    def text(text: str) -> None:
        sizes[-1] += len(text)

    _parse(archive, "xl/sharedStrings.xml", start, text)
    return sizes[1:]


def _elements(archive: ZipFile, part: str) -> list[tuple[str, Attributes]]:
    found: list[tuple[str, Attributes]] = []

    def start(tag: str, attributes: Attributes) -> None:
        found.append((tag, attributes))
        if len(found) > _MAX_CELLS // 10:
            raise _TooLargeError

    _parse(archive, part, start, lambda text: None)
    return found


def _parse(
    archive: ZipFile,
    part: str,
    start: Callable[[str, Attributes], None],
    text: Callable[[str], None],
) -> None:
    def refuse_doctype(*_: object) -> None:
        raise ValueError("it declares a document type")

    parser = expat.ParserCreate()
    parser.buffer_text = True
    parser.StartElementHandler = lambda tag, attributes: start(tag.rpartition(":")[2], attributes)
    parser.CharacterDataHandler = text
    parser.StartDoctypeDeclHandler = refuse_doctype
    for member in archive.infolist():
        if member.filename.replace("\\", "/").lower() == part.lower():
            with archive.open(member) as stream:
                while block := stream.read(1024 * 1024):
                    parser.Parse(block)
            parser.Parse(b"", True)


def _position(reference: str) -> tuple[int, int]:
    letters = reference.rstrip("0123456789")
    return int(reference[len(letters) :]) - 1, _column_number(letters[:8].upper()) - 1


@cache
def _column_number(letters: str) -> int:
    return _column_number(letters[:-1]) * 26 + ord(letters[-1]) - ord("@") if letters else 0
