"""The report formats, and the one function that writes a run in any of them."""

from importlib import import_module
from typing import BinaryIO, Literal, NamedTuple

from evalgate_core.domain.runs import Run

ReportFormat = Literal["html", "markdown", "csv", "json", "junit"]


class FileKind(NamedTuple):
    title: str
    suffix: str
    mime: str


FILE_KINDS: dict[ReportFormat, FileKind] = {
    "html": FileKind("HTML, to send or print", ".html", "text/html"),
    "markdown": FileKind("Markdown, for a pull request", ".md", "text/markdown"),
    "csv": FileKind("CSV, for a spreadsheet", ".csv", "text/csv"),
    "json": FileKind("JSON, for a script", ".json", "application/json"),
    "junit": FileKind("JUnit XML, for CI", ".xml", "application/xml"),
}


def write_report(run: Run, report_format: ReportFormat, out: BinaryIO) -> None:
    """Writes UTF-8 piece by piece. Only the writer asked for is imported: HTML's is slow to."""
    writer = import_module(f"{__package__}.{report_format}_report")
    out.writelines(writer.pieces(run))
