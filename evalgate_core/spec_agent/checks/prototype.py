"""Checks of the prototype: its navigation, and whether it shows what the requirements ask."""

import re
from collections.abc import Iterator

from evalgate_core.spec_agent.contracts import Screen, Spec
from evalgate_core.spec_agent.scorecard import Defect
from evalgate_core.wording import quote


def entry_exists(spec: Spec) -> Iterator[Defect]:
    """The entry screen exists"""
    if not spec.prototype.screen(spec.prototype.entry):
        problem = f"{quote(spec.prototype.entry)} is not a screen. {_choices(spec)}"
        yield Defect(part="prototype", where="Entry", problem=problem)


def actions_lead_somewhere(spec: Spec) -> Iterator[Defect]:
    """Every action leads to a screen that exists"""
    for screen in spec.prototype.screens:
        for action in screen.actions:
            if not spec.prototype.screen(action.target):
                problem = f"the button {quote(action.label)} has the target {quote(action.target)}"
                yield _defect(screen, f"{problem}, which is not a screen. {_choices(spec)}")


def all_reachable(spec: Spec) -> Iterator[Defect]:
    """Every screen is reachable from the entry"""
    reachable = spec.prototype.reachable()
    for screen in spec.prototype.screens:
        if screen.id not in reachable:
            advice = f"Add an action with the target {quote(screen.id)} to the entry screen."
            yield _defect(screen, f"cannot be reached. {advice}")


def no_dead_ends(spec: Spec) -> Iterator[Defect]:
    """No screen is a dead end unless marked final"""
    ids = {screen.id for screen in spec.prototype.screens}
    for screen in spec.prototype.screens:
        exits = ({action.target for action in screen.actions} & ids) - {screen.id}
        if not exits and not screen.final:
            yield _defect(
                screen, "is a dead end. Add a button to another screen, or mark it final."
            )


def show_requirements(spec: Spec) -> Iterator[Defect]:
    """Screens cite real requirements, and every must-have with a UI is on a screen"""
    real = {each.id for each in spec.requirements}
    for screen in spec.prototype.screens:
        if unknown := [name for name in screen.requirement_ids if name not in real]:
            yield _defect(screen, f"cites {', '.join(unknown)}, which does not exist. Remove it.")
    shown = {name for screen in spec.prototype.screens for name in screen.requirement_ids}
    for each in spec.must_haves:
        if each.has_ui and each.id not in shown:
            problem = "is on no screen. Show it, and add it to that screen's requirement_ids."
            yield Defect(part="prototype", where=each.id, problem=problem)


def copy_is_verbatim(spec: Spec) -> Iterator[Defect]:
    """UI copy that the criteria mandate appears verbatim in the prototype"""
    lines = [_spaced(line) for screen in spec.prototype.screens for line in screen.wording]
    for each in spec.requirements:
        for text in each.ui_copy:
            pattern = re.compile(rf"(?<!\w){re.escape(_spaced(text))}(?!\w)")
            if not any(map(pattern.search, lines)):
                problem = (
                    f"no screen says “{text}”. Add a button or element with exactly that text."
                )
                yield Defect(part="prototype", where=each.id, problem=problem)


def _spaced(text: str) -> str:
    return " ".join(text.replace("’", "'").split())


def _choices(spec: Spec) -> str:
    return f"Use one of: {', '.join(screen.id for screen in spec.prototype.screens)}."


def _defect(screen: Screen, problem: str) -> Defect:
    return Defect(part="prototype", where=f"Screen {screen.id}", problem=problem)
