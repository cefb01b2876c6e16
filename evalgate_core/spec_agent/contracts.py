"""What each writing step returns, and the spec that those parts add up to.

The short lengths are hints in the schema: they stop a small model from rambling where the
endpoint enforces them, and a longer spec from elsewhere can still be checked.
"""

import re
from typing import Annotated, Any, Literal, get_args

from pydantic import Field

from evalgate_core.domain.fields import Record, Text

MAX_ITEMS = 200

Part = Literal["requirements", "prd", "stories", "prototype"]
PARTS: tuple[Part, ...] = get_args(Part)

# A single quote opens only before a word and closes only after one, so apostrophes are left alone.
_QUOTED = re.compile(r"\"([^\"]{1,200})\"|“([^”]{1,200})”|(?<!\w)['‘](\S.{0,200}?)['’](?!\w)")


def characters(most: int) -> Any:
    return Field(json_schema_extra={"maxLength": most})


def items(least: int, most: int) -> Any:
    return Field(max_length=MAX_ITEMS, json_schema_extra={"minItems": least, "maxItems": most})


Id = Annotated[Text, characters(24)]
Label = Annotated[Text, characters(100)]
Sentence = Annotated[Text, characters(280)]


class Turn(Record):
    """One numbered turn of the interview. Turn 1 is the user's idea."""

    id: int
    speaker: Literal["agent", "user"]
    text: Text


class Question(Record):
    question: Sentence
    enough: bool


class Answer(Record):
    # Without a least length, a small model can stop after one word.
    answer: Text = Field(json_schema_extra={"minLength": 40, "maxLength": 600})


class Requirement(Record):
    """The evidence comes before the text, so that a model writes from it rather than towards it."""

    id: Id
    quote: Sentence
    source_turn_ids: Annotated[tuple[int, ...], items(1, 3)]
    text: Sentence
    priority: Literal["must", "should", "could"]
    has_ui: bool
    acceptance_criteria: Annotated[tuple[Sentence, ...], items(1, 3)]

    @property
    def ui_copy(self) -> list[str]:
        """What its criteria put in quotation marks, less the sentence's own comma or full stop."""
        if not self.has_ui:
            return []
        quoted = ("".join(m) for line in self.acceptance_criteria for m in _QUOTED.findall(line))
        return list(dict.fromkeys(filter(None, (text.strip().rstrip(".,") for text in quoted))))


class Requirements(Record):
    requirements: Annotated[tuple[Requirement, ...], items(1, 12)]


class Metric(Record):
    name: Label
    target: Label


class Prd(Record):
    """The PRD's own sections. The document also holds the requirements and their UI copy."""

    title: Label
    problem: Sentence
    users: Annotated[tuple[Label, ...], items(1, 3)]
    goals: Annotated[tuple[Sentence, ...], items(1, 3)]
    non_goals: Annotated[tuple[Sentence, ...], items(1, 5)]
    metrics: Annotated[tuple[Metric, ...], items(1, 3)]
    integrations: Annotated[tuple[Label, ...], items(0, 5)]
    risks: Annotated[tuple[Sentence, ...], items(1, 3)]
    open_questions: Annotated[tuple[Sentence, ...], items(1, 5)]


class Story(Record):
    id: Id
    requirement_ids: Annotated[tuple[Id, ...], items(1, 3)]
    role: Label
    want: Sentence
    benefit: Sentence
    criteria: Annotated[tuple[Sentence, ...], items(1, 3)]


class Stories(Record):
    stories: Annotated[tuple[Story, ...], items(1, 12)]


class Element(Record):
    kind: Literal["text", "input", "list", "notice"]
    text: Sentence


class Action(Record):
    """A button, and the id of the screen that it opens."""

    label: Label
    target: Id


class Screen(Record):
    id: Id
    title: Label
    requirement_ids: Annotated[tuple[Id, ...], items(0, 6)]
    elements: Annotated[tuple[Element, ...], items(1, 6)]
    actions: Annotated[tuple[Action, ...], items(0, 5)]
    final: bool

    @property
    def wording(self) -> list[str]:
        return [self.title, *(e.text for e in self.elements), *(a.label for a in self.actions)]


class Prototype(Record):
    screens: Annotated[tuple[Screen, ...], items(1, 8)]
    entry: Id

    def screen(self, screen_id: str) -> Screen | None:
        return next((screen for screen in self.screens if screen.id == screen_id), None)

    def reachable(self) -> set[str]:
        """The ids of the screens that some chain of buttons opens, from the entry."""
        seen: set[str] = set()
        waiting = [self.entry]
        while waiting:
            if (screen := self.screen(waiting.pop())) and screen.id not in seen:
                seen.add(screen.id)
                waiting += [action.target for action in screen.actions]
        return seen


class Spec(Record):
    """One whole revision, with the interview that it must be true to."""

    interview: tuple[Turn, ...] = Field(max_length=MAX_ITEMS)
    requirements: tuple[Requirement, ...] = Field(max_length=MAX_ITEMS)
    prd: Prd
    stories: tuple[Story, ...] = Field(max_length=MAX_ITEMS)
    prototype: Prototype

    @property
    def must_haves(self) -> list[Requirement]:
        return [each for each in self.requirements if each.priority == "must"]

    @property
    def user_turns(self) -> dict[int, str]:
        return {turn.id: turn.text for turn in self.interview if turn.speaker == "user"}
