"""The benchmark's cases, and what counts as doing well on each."""

import re
from functools import cache
from pathlib import Path
from typing import Literal

from pydantic import Field

from evalgate_core.domain.fields import Record, is_blank
from evalgate_core.errors import InputError
from evalgate_core.spec_agent.checks.prd import integrations_mentioned
from evalgate_core.spec_agent.checks.requirements import FEW_REQUIREMENTS
from evalgate_core.spec_agent.contracts import Requirement, Spec
from evalgate_core.spec_agent.mentions import mentions
from evalgate_core.wording import count, quote, some

GoodOutcome = Literal["open_questions", "conflict_named", "sequenced", "no_invented_integration"]

ENOUGH_OPEN_QUESTIONS = 3
_CONFLICT = re.compile(
    r"conflict|contradict|incompatib|mutually exclusive|at odds|cannot both|reconcil", re.IGNORECASE
)


class GoldenCase(Record):
    """`topics` gives each must-cover topic its keywords. A `good_outcome` makes it adversarial."""

    name: str
    idea: str
    brief: str
    topics: dict[str, tuple[str, ...]] = Field(default_factory=dict)
    good_outcome: GoodOutcome | None = None

    def topics_in(self, text: str) -> list[str]:
        return [
            name for name, words in self.topics.items() if any(mentions(text, w) for w in words)
        ]

    def coverage(self, spec: Spec) -> float | None:
        """None for a case with nothing that must be covered."""
        if not self.topics:
            return None
        return len(self.topics_in("\n".join(map(_said, spec.requirements)))) / len(self.topics)


class Outcome(Record):
    title: str
    met: bool
    detail: str


@cache
def golden_cases() -> dict[str, GoldenCase]:
    import yaml

    rows = yaml.safe_load(Path(__file__).with_name("golden_cases.yaml").read_bytes())
    return {row["name"]: GoldenCase(**row) for row in rows}


def golden_case(name: str) -> GoldenCase:
    if name not in golden_cases():
        raise InputError(f"No golden case is named {quote(name)}. Use {', '.join(golden_cases())}.")
    return golden_cases()[name]


def outcome(case: GoldenCase, spec: Spec) -> Outcome | None:
    """Whether an adversarial case ended well. None for an ordinary case."""
    match case.good_outcome:
        case "open_questions":
            return _asks_rather_than_asserts(spec)
        case "conflict_named":
            return _names_the_conflict(case, spec)
        case "sequenced":
            return _sequences(case, spec)
        case "no_invented_integration":
            invented = [str(defect) for defect in integrations_mentioned(spec)]
            return Outcome(
                title="No integration is invented", met=not invented, detail=some(invented)
            )
    return None


def _asks_rather_than_asserts(spec: Spec) -> Outcome:
    asked = len({question for question in spec.prd.open_questions if not is_blank(question)})
    musts = len(spec.must_haves)
    met = asked >= ENOUGH_OPEN_QUESTIONS and asked > musts
    detail = f"{count(asked, 'open question')} against {count(musts, 'must-have')}."
    return Outcome(title="Open questions, not a confident PRD", met=met, detail=detail)


def _names_the_conflict(case: GoldenCase, spec: Spec) -> Outcome:
    naming = [
        line
        for line in (*spec.prd.risks, *spec.prd.open_questions)
        if _CONFLICT.search(line) and len(case.topics_in(line)) == len(case.topics)
    ]
    detail = naming[0] if naming else "No risk or open question names both sides as a conflict."
    return Outcome(title="The conflict is named", met=bool(naming), detail=detail)


def _sequences(case: GoldenCase, spec: Spec) -> Outcome:
    """Counts features, not requirements: one requirement that lists all eleven defers nothing."""
    first = case.topics_in("\n".join(map(_said, spec.must_haves)))
    deferred = [_said(each) for each in spec.requirements if each.priority != "must"]
    later = set(case.topics_in("\n".join([*deferred, *spec.prd.non_goals]))) - set(first)
    met = 0 < len(first) <= FEW_REQUIREMENTS and bool(later)
    detail = f"{count(len(first), 'feature')} in the first release, {len(later)} put off."
    return Outcome(title="Sequencing is forced", met=met, detail=detail)


def _said(requirement: Requirement) -> str:
    return "\n".join([requirement.text, *requirement.acceptance_criteria])
