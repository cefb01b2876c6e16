"""A spec as an outline: the one layout behind its plain text, its Markdown and its page."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from evalgate_core.spec_agent.contracts import (
    PARTS,
    Part,
    Prd,
    Prototype,
    Requirement,
    Spec,
    Story,
    Turn,
)


class Item(NamedTuple):
    text: str
    details: Sequence[str] = ()


class Section(NamedTuple):
    heading: str
    items: Sequence[Item]


def prd_sections(prd: Prd) -> list[Section]:
    lines: dict[str, Sequence[str]] = {
        "Problem": [prd.problem],
        "Users": prd.users,
        "Goals": prd.goals,
        "Non-goals": prd.non_goals,
        "Success metrics": [f"{metric.name}: {metric.target}" for metric in prd.metrics],
        "Integrations": prd.integrations,
        "Risks": prd.risks,
        "Open questions": prd.open_questions,
    }
    return [Section(heading, [*map(Item, texts)]) for heading, texts in lines.items() if texts]


def requirement_line(requirement: Requirement) -> str:
    return f"{requirement.id} ({requirement.priority}): {requirement.text}"


def requirements_section(requirements: Sequence[Requirement]) -> Section:
    listed = [Item(requirement_line(each), each.acceptance_criteria) for each in requirements]
    return Section("Requirements", listed)


def copy_section(requirements: Sequence[Requirement]) -> Section:
    texts = dict.fromkeys(text for each in requirements for text in each.ui_copy)
    return Section("Exact UI copy", [*map(Item, texts)])


def story_line(story: Story) -> str:
    cited = ", ".join(story.requirement_ids)
    return f"{story.id} ({cited}): As {story.role}, I want {story.want}, so that {story.benefit}"


def stories_section(stories: Sequence[Story]) -> Section:
    return Section("User stories", [Item(story_line(each), each.criteria) for each in stories])


def screens_section(prototype: Prototype) -> Section:
    listed = []
    for screen in prototype.screens:
        marks = ["entry"] * (screen.id == prototype.entry) + ["final"] * screen.final
        notes = ", ".join([*marks, *screen.requirement_ids])
        details = [f"{element.kind}: {element.text}" for element in screen.elements]
        details += [f"button: {action.label} -> {action.target}" for action in screen.actions]
        listed.append(Item(f"{screen.id} ({notes}): {screen.title}", details))
    return Section("Screens", listed)


def plain(sections: Iterable[Section]) -> str:
    """No bullets: a judge that quotes a heading with its first line leaves them out."""
    blocks = []
    for heading, listed in sections:
        lines = [f"{heading}:"]
        for item in listed:
            lines += [f"  {item.text}", *(f"    {detail}" for detail in item.details)]
        if listed:
            blocks.append("\n".join(lines))
    return "\n\n".join(blocks)


def part_text(spec: Spec, part: Part) -> str:
    sections = {
        "requirements": [requirements_section(spec.requirements)],
        "prd": [Section("Product", [Item(spec.prd.title)]), *prd_sections(spec.prd)],
        "stories": [stories_section(spec.stories)],
        "prototype": [screens_section(spec.prototype)],
    }
    return plain(sections[part])


def spec_text(spec: Spec) -> str:
    """What the judge reads, what a person labels, and the response of an EvalGate run."""
    return "\n\n".join(part_text(spec, part) for part in PARTS)


def transcript(turns: Iterable[Turn]) -> str:
    return "\n".join(f"Turn {turn.id}, {turn.speaker}: {turn.text}" for turn in turns)
