"""Checks of the user stories."""

from collections.abc import Iterator

from evalgate_core.domain.fields import is_blank
from evalgate_core.spec_agent.contracts import Spec
from evalgate_core.spec_agent.scorecard import Defect


def well_formed(spec: Spec) -> Iterator[Defect]:
    """Every story has a role, a want, a benefit and criteria"""
    for story in spec.stories:
        fields = {
            "role": story.role,
            "want": story.want,
            "benefit": story.benefit,
            "criteria": "".join(story.criteria),
        }
        if empty := [name for name, text in fields.items() if is_blank(text)]:
            yield _defect(story.id, f"has no {', '.join(empty)}. Fill that in.")


def map_to_requirements(spec: Spec) -> Iterator[Defect]:
    """Every story maps to a real requirement"""
    real = [each.id for each in spec.requirements]
    advice = f"Use only {', '.join(real)}."
    for story in spec.stories:
        if not story.requirement_ids:
            yield _defect(story.id, f"cites no requirement. {advice}")
        elif unknown := [name for name in story.requirement_ids if name not in real]:
            yield _defect(story.id, f"cites {', '.join(unknown)}, which does not exist. {advice}")


def cover_must_haves(spec: Spec) -> Iterator[Defect]:
    """Every must-have has a story"""
    covered = {name for story in spec.stories for name in story.requirement_ids}
    for each in spec.must_haves:
        if each.id not in covered:
            yield _defect(each.id, "is a must-have with no story. Add a story that cites it.")


def _defect(where: str, problem: str) -> Defect:
    return Defect(part="stories", where=where, problem=problem)
