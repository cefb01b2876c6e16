"""A spec as Markdown, JSON and a clickable HTML file. A model's text stays text in each."""

from collections.abc import Iterable

from jinja2 import Environment, PackageLoader, StrictUndefined
from pydantic_core import to_json

from evalgate_core.files.reports.markdown_report import literal
from evalgate_core.spec_agent import document, narration
from evalgate_core.spec_agent.contracts import Spec
from evalgate_core.spec_agent.document import Item, Section
from evalgate_core.spec_agent.trace import Revision, Trace


def grade_of(revision: Revision) -> str:
    """For a reader who gets the document without its scorecard."""
    card = revision.scorecard
    return (
        f"Model-written. {narration.revision_title(revision.number)}, with "
        f"{narration.blocking(card)}. Judge's mean: {narration.judge_mean(card.score)}."
    )


def prd_markdown(spec: Spec, grade: str = "") -> str:
    evidence = [
        Item(f"{each.id}, turn {', '.join(map(str, each.source_turn_ids))}: “{each.quote}”")
        for each in spec.requirements
    ]
    turns = [Item(document.transcript([turn])) for turn in spec.interview]
    sections = [
        *document.prd_sections(spec.prd),
        document.requirements_section(spec.requirements),
        document.copy_section(spec.requirements),
        Section("Quotes that the requirements cite", evidence),
        Section("Interview", turns),
    ]
    return _markdown(spec.prd.title, grade, sections)


def stories_markdown(spec: Spec, grade: str = "") -> str:
    return _markdown(spec.prd.title, grade, [document.stories_section(spec.stories)])


def _markdown(title: str, grade: str, sections: Iterable[Section]) -> str:
    blocks = [f"# {_whole(title)}", *([f"> {grade}"] if grade else [])]
    for heading, listed in sections:
        lines = []
        for item in listed:
            lines += [f"- {_whole(item.text)}", *(f"  - {_whole(d)}" for d in item.details)]
        if lines:
            blocks += [f"## {heading}", "\n".join(lines)]
    return "\n\n".join(blocks) + "\n"


def spec_json(trace: Trace, revision: Revision | None) -> bytes:
    """The trace, and one revision beside it. With none, as after a failure, its parts are null."""
    parts = dict(revision.spec) if revision else dict.fromkeys(Spec.model_fields)
    scorecard = revision.scorecard if revision else None
    return to_json({**parts, "scorecard": scorecard, "trace": trace}, indent=2) + b"\n"


def prototype_html(spec: Spec) -> str:
    """No script, and nothing to fetch: buttons are links to anchors that we number ourselves."""
    prototype = spec.prototype
    anchors: dict[str, str] = {}
    for number, screen in enumerate(prototype.screens):
        anchors.setdefault(screen.id, f"screen-{number}")
    templates = Environment(
        loader=PackageLoader("evalgate_core.spec_agent"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
    )
    return templates.get_template("prototype.html").render(
        title=spec.prd.title, prototype=prototype, anchors=anchors, reachable=prototype.reachable()
    )


def _whole(text: str) -> str:
    return literal(text, longest=len(text))
