"""Prints users' text so that it cannot steer a terminal, or a CI runner that reads the log."""

import re
import sys

import typer

_CONTROLS = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
# GitHub Actions obeys a line that opens with `::`, and it and Azure obey `##[` and `##vso[`.
_RUNNER_COMMAND = re.compile(r"^(\s*:)(?=:)|(#)(?=#(?:vso)?\[)", re.MULTILINE)


def printable(text: str) -> str:
    """The text with each control character spelled out. Line breaks stay."""
    text = _CONTROLS.sub(lambda match: ascii(match[0])[1:-1], text)
    return _RUNNER_COMMAND.sub(r"\1\2 ", text)


def say(text: str, *, err: bool = True, colour: str | None = None) -> None:
    """Prints to standard error unless told otherwise. Colour shows only on a terminal."""
    encoding = (sys.stderr if err else sys.stdout).encoding or "utf-8"
    text = printable(text).encode(encoding, "replace").decode(encoding)
    typer.secho(text, err=err, fg=colour, bold=True if colour else None)
