"""A verdict and a result as HTML. Pages and the HTML report show the same fragments."""

from functools import cache
from typing import Any, NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from evalgate_core import wording
from evalgate_core.analysis import triage
from evalgate_core.domain.judgements import Judgement
from evalgate_core.domain.runs import DIMENSIONS, Result, RunSummary
from evalgate_core.files.reports import facts
from evalgate_core.files.reports.markup import Span, marked_html
from evalgate_core.scoring.highlights import highlights
from evalgate_core.scoring.rules import PASS_MARK, SHIP_MARK, WEIGHTS

IN_VIEW = 500  # About as many characters as show without scrolling.
CONTEXT = 70
MOST_EXCERPTS = 3


class Marked(NamedTuple):
    """`excerpts` bring forward the offending words that stand far down a long response."""

    html: Markup
    kinds: list[str]
    excerpts: list[Markup]


@cache
def templates() -> Environment:
    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    shared: dict[str, Any] = environment.globals
    shared.update(wording=wording, triage=triage, facts=facts, mark=_mark)
    shared.update(five=DIMENSIONS, weights=WEIGHTS, pass_mark=PASS_MARK, ship_mark=SHIP_MARK)
    return environment


def verdict_html(run: RunSummary, open_up_to: int) -> str:
    """Lists of holds and concerns longer than `open_up_to` start closed."""
    return str(_macros("verdict.html").verdict(run, open_up_to))


def result_html(result: Result, project_forbidden: tuple[str, ...], with_trial: bool) -> str:
    return str(_macros("result.html").detail(result, project_forbidden, with_trial))


def judgement_html(judgement: Judgement) -> str:
    return f'<div class="ev">{_macros("result.html").judgement(judgement)}</div>'


@cache
def stylesheet() -> str:
    return templates().get_template("fragments.css").render()


def _macros(name: str) -> Any:
    return templates().get_template(name).module


def _mark(result: Result, project_forbidden: tuple[str, ...]) -> Marked:
    text = result.response.text
    spans: list[Span] = list(highlights(result.case, text, project_forbidden))
    offences = [span for span in spans if span[2] != "expected"]
    if result.judgement:
        samples = (sample for rating in result.judgement.ratings for sample in rating.samples)
        spans += [(*sample.span, "quote") for sample in samples if sample.span]
    far_down = [s for s in offences if s[1] > IN_VIEW or text.count("\n", 0, s[0]) > 10]
    return Marked(
        Markup(marked_html(text, spans)),
        list(dict.fromkeys(kind for _, _, kind in spans)),
        [_excerpt(text, *span) for span in far_down[:MOST_EXCERPTS]],
    )


def _excerpt(text: str, start: int, end: int, kind: str) -> Markup:
    first, last = max(start - CONTEXT, 0), min(end, start + IN_VIEW) + CONTEXT
    html = marked_html(text[first:last], [(start - first, end - first, kind)])
    return Markup(f"{'…' if first else ''}{html}{'…' if last < len(text) else ''}")
