"""What the writer, and the model that plays the user, are sent at each step."""

from typing import NamedTuple

from evalgate_core.models.endpoint import Message
from evalgate_core.models.structured import Hints
from evalgate_core.spec_agent import document, prompts
from evalgate_core.spec_agent.checks.suite import run_checks
from evalgate_core.spec_agent.contracts import (
    Part,
    Prd,
    Prototype,
    Requirement,
    Requirements,
    Stories,
)
from evalgate_core.spec_agent.scorecard import Defect
from evalgate_core.spec_agent.trace import Critique, Trace

Written = Requirements | Prd | Stories | Prototype


class Task(NamedTuple):
    shape: type[Written]
    prompt: str


TASKS: dict[Part, Task] = {
    "requirements": Task(Requirements, prompts.REQUIREMENTS),
    "prd": Task(Prd, prompts.PRD),
    "stories": Task(Stories, prompts.STORIES),
    "prototype": Task(Prototype, prompts.PROTOTYPE),
}


def question_messages(trace: Trace) -> list[Message]:
    return _chat(prompts.SYSTEM, _interview(trace), prompts.INTERVIEW)


def answer_messages(trace: Trace) -> list[Message]:
    notes = f"Your notes, which your answer must come from:\n{trace.brief or trace.idea}"
    return _chat(prompts.ANSWER, _interview(trace), notes)


def part_messages(trace: Trace, part: Part, *, with_draft: bool = True) -> list[Message]:
    """A repair is also told what is wrong with its last draft."""
    blocks = [_interview(trace), _sources(trace, part, trace.revision), TASKS[part].prompt]
    if (draft := _last_draft(trace, part)) and (defects := _defects(trace, part)):
        listed = "\n".join(f"- {defect}" for defect in defects)
        repair = f"Your last draft:\n{draft.model_dump_json()}\n\n{prompts.REPAIR}"
        blocks.append(f"{repair if with_draft else prompts.REWRITE}\n{listed}")
    return _chat(prompts.SYSTEM, *blocks)


def still_good(trace: Trace, part: Part) -> Written | None:
    """The last draft, if nothing is wrong with it and what it was written from has not changed.

    Writing such a part again costs tokens and can only add defects.
    """
    now = trace.revision
    if _defects(trace, part) or _sources(trace, part, now) != _sources(trace, part, now - 1):
        return None
    return _last_draft(trace, part)


def part_hints(trace: Trace, part: Part) -> Hints:
    """The ids that may be cited, and a story for each. A small model ignores these as words.

    Quotes stay free: a model made to pick a real one would hide what it invented behind it.
    """
    if part == "requirements":
        turns = [turn.id for turn in trace.interview if turn.speaker == "user"]
        return {"source_turn_ids": {"items": {"type": "integer", "enum": turns}}}
    ids = [*dict.fromkeys(each.id for each in _requirements(trace))]
    if not ids:
        return {}
    return {
        "requirement_ids": {"items": {"type": "string", "enum": ids}},
        "stories": {"minItems": len(ids), "maxItems": len(ids)},
    }


def mends_nothing(trace: Trace, part: Part, written: Written) -> bool:
    """Whether a repair gave back its draft, or left as many blocking defects in it."""
    if not ((draft := _last_draft(trace, part)) and _defects(trace, part)):
        return False
    return written == draft or 0 < flaws(trace, part, draft) <= flaws(trace, part, written)


def flaws(trace: Trace, part: Part, written: Written) -> int:
    """The blocking defects that the checks would find in this repair of a part."""
    latest = {"requirements": _requirements(trace)} if part != "requirements" else {}
    own = {part: getattr(written, part, written)}
    spec = trace.revisions[-1].spec.model_copy(update=latest | own)
    blocking = (check for check in run_checks(spec) if check.blocking)
    return sum(defect.part == part for check in blocking for defect in check.defects)


def _requirements(trace: Trace) -> tuple[Requirement, ...]:
    written = trace.output(Requirements, trace.revision)
    return written.requirements if written else ()


def _sources(trace: Trace, part: Part, revision: int) -> str:
    """Stories and prototype get every criterion in full. From titles alone they invent copy."""
    written, prd = trace.output(Requirements, revision), trace.output(Prd, revision)
    if part == "requirements" or not written:
        return ""
    sections = [document.requirements_section(written.requirements)]
    if part != "prd" and prd:
        scope = {"Problem", "Users", "Non-goals"}
        sections += [each for each in document.prd_sections(prd) if each.heading in scope]
        sections.append(document.copy_section(written.requirements))
    return document.plain(sections)


def _last_draft(trace: Trace, part: Part) -> Written | None:
    return trace.output(TASKS[part].shape, trace.revision - 1)


def _defects(trace: Trace, part: Part) -> list[Defect]:
    critique = trace.output(Critique, trace.revision - 1)
    return [defect for defect in critique.defects if defect.part == part] if critique else []


def _interview(trace: Trace) -> str:
    return f"Interview:\n{document.transcript(trace.interview)}"


def _chat(system: str, *blocks: str) -> list[Message]:
    content = "\n\n".join(filter(None, blocks))
    return [{"role": "system", "content": system}, {"role": "user", "content": content}]
