"""What every format is read into: rows of named cells, and findings about them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import PurePath
from typing import Any, NamedTuple

from evalgate_core.errors import InputError
from evalgate_core.limits import MAX_CASES
from evalgate_core.wording import count, shorten, some

# Far more than an input and a response at their limits need, even with every character escaped.
MAX_ROW_LENGTH = 32 * 1024 * 1024
ROW_TOO_LONG = "it is longer than 32 MB. The limit is 1 MB an input or response"
TOO_MANY_ROWS = f"has more rows than the limit of {MAX_CASES:,} cases"
_PROBLEMS_IN_A_MESSAGE = 20
_MOST_NOTES, _LONGEST_NOTE = 10, 400

IsColumn = Callable[[str], bool]


class Row(NamedTuple):
    """`place` is what its author would look for: `row 7`, `line 7`, `sheet “Safety”, row 7`.

    `any_locale` marks text from a spreadsheet of unknown language, where 1.234 may be 1234.
    """

    place: str
    headers: tuple[str, ...]
    cells: Sequence[Any]
    any_locale: bool = False
    header_place: str | None = None


class NotText(NamedTuple):
    """A workbook cell whose text is unknown, such as a date. `number` is its value, if any."""

    what: str
    number: float | None = None


class Problem(NamedTuple):
    place: str
    cause: str


@dataclass
class Findings:
    """Everything to tell the user about one file.

    Any of the `problems` stops it from being used. `left_out` and `changed` map each check that
    was dropped, or is matched differently here, to the places that have it.
    """

    file: str
    problems: list[Problem] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    left_out: dict[str, list[str]] = field(default_factory=dict)
    changed: dict[str, list[str]] = field(default_factory=dict)

    def refuse(self, place: str, cause: str) -> None:
        self.problems.append(Problem(place, cause))
        if len(self.problems) > MAX_CASES:
            self.raise_problems()

    def note(self, sentence: str) -> None:
        if sentence not in self.notes:
            self.notes.append(sentence)

    def leave_out(self, place: str, what: str) -> None:
        self.left_out.setdefault(what, []).append(place)

    def change(self, place: str, how: str) -> None:
        places = self.changed.setdefault(how, [])
        if place not in places[-1:]:
            places.append(place)

    def stop(self, place: str, cause: str) -> InputError:
        """The error for a fault past which nothing can be read."""
        return InputError(f"{self.file}, {place}: {cause}.")

    def raise_problems(self) -> None:
        if not self.problems:
            return
        shown = self.problems[:_PROBLEMS_IN_A_MESSAGE]
        lines = [str(self.stop(*problem)) for problem in shown]
        if more := len(self.problems) - len(shown):
            lines.append(f"And {count(more, 'more problem')}.")
        raise InputError("\n".join(lines))

    @property
    def messages(self) -> list[str]:
        """All but the problems, as sentences."""
        return [
            *self.notes,
            *(f"Left out ({some(at)}): {what}." for what, at in self.left_out.items()),
            *(f"Read differently ({some(at)}): {how}." for how, at in self.changed.items()),
        ]

    @property
    def holds(self) -> list[str]:
        """A run that skipped some of its files' checks has not shown that it may ship."""
        left_out = [f"{what} ({some(places, 2)})" for what, places in self.left_out.items()]
        if not left_out:
            return []
        checks = count(sum(map(len, self.left_out.values())), "check")
        return [
            f"{checks} in {PurePath(self.file).name} could not be made: {some(left_out, 3)}. "
            "Give the case a check that EvalGate has for each, or remove it from the file."
        ]

    @property
    def report_notes(self) -> list[str]:
        """For a reader of the run who never saw the file being read."""
        name = PurePath(self.file).name
        return [
            f"{name}: {shorten(message, _LONGEST_NOTE)}" for message in self.messages[:_MOST_NOTES]
        ]
