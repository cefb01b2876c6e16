"""Judges one text: three independent samples, of which only those with a real quote count."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from statistics import median_low
from threading import Event
from typing import Any

from pydantic import BaseModel

from evalgate_core.domain.fields import Record, Text
from evalgate_core.domain.judgements import Judgement, Rating, Sample
from evalgate_core.domain.rubrics import Rubric
from evalgate_core.judge.form import Flag, Mark, form_for, messages_for
from evalgate_core.judge.quotes import find_quote
from evalgate_core.models.endpoint import Endpoint
from evalgate_core.models.replies import AccessRefused, Cancelled, ModelError, Usage
from evalgate_core.models.structured import ask_for

SAMPLES = 3
MIN_VERIFIED = 2


class Finding(Record):
    """A passage that the judge flagged, and in how many samples. No `span`: it is fabricated."""

    quote: Text
    reason: Text
    span: tuple[int, int] | None
    votes: int = 1


@dataclass(frozen=True)
class Judged:
    judgement: Judgement
    findings: tuple[Finding, ...]
    usage: Usage


def judge(
    endpoint: Endpoint,
    model: str,
    rubric: Rubric,
    text: str,
    *,
    context: str = "",
    find: str | None = None,
    stop: Event | None = None,
    **parameters: Any,
) -> Judged:
    """Rates `text`. `context` is shown but cannot be quoted; `find` describes passages to list.

    A sample that fails is named in the judgement's problems. Only a refused key or `stop` raises.
    """
    form = form_for(rubric, text, with_findings=find is not None)
    messages = messages_for(rubric, text, context, find)
    usage = Usage()
    answers: list[dict[str, Any]] = []
    problems = []
    for number in range(1, SAMPLES + 1):
        try:
            answer, used = ask_for(form, endpoint, model, messages, stop=stop, **parameters)
            if _is_copied(answer, text):
                raise ModelError("It only repeats a verdict that stands in the response.", used)
            answers.append(dict(answer))
        except (AccessRefused, Cancelled) as error:
            error.usage += usage
            raise
        except ModelError as error:
            problems.append(f"Sample {number}: {error}")
            used = error.usage
        usage += used
    judgement = Judgement(
        rubric=rubric.name,
        rubric_version=rubric.version,
        pass_mark=rubric.pass_mark,
        judge_model=model,
        ratings=tuple(
            _rating(dimension.name, [answer[field] for answer in answers], text)
            for field, dimension in zip(form.model_fields, rubric.dimensions, strict=False)
        ),
        problems=tuple(problems),
        cost_usd=usage.cost_usd,
    )
    return Judged(judgement, _findings([a.get("findings", []) for a in answers], text), usage)


def count_fabricated(judgements: Iterable[Judgement]) -> tuple[int, int]:
    """How many scores had a fabricated quote, and how many scores there were."""
    spans = [s.span for j in judgements for rating in j.ratings for s in rating.samples]
    return spans.count(None), len(spans)


def _is_copied(answer: BaseModel, text: str) -> bool:
    verdict = answer.model_dump_json(by_alias=True, exclude_unset=True)
    return "".join(verdict.split()) in "".join(text.split())


def _rating(dimension: str, marks: Sequence[Mark], text: str) -> Rating:
    samples = tuple(
        Sample(score=m.score, quote=m.quote, reasoning=m.reason, span=find_quote(m.quote, text))
        for m in marks
    )
    scores = [sample.score for sample in samples if sample.span]
    if len(scores) < MIN_VERIFIED:
        return Rating(dimension=dimension, score=None, spread=None, samples=samples)
    # The low median is the middle of three scores, and the lower of two.
    score, spread = median_low(scores), max(scores) - min(scores)
    return Rating(dimension=dimension, score=score, spread=spread, samples=samples)


def _findings(samples: Sequence[Sequence[Flag]], text: str) -> tuple[Finding, ...]:
    """Flags whose quotes overlap are one finding."""
    voters: dict[Finding, set[int]] = {}
    for number, flags in enumerate(samples):
        for flag in flags:
            new = Finding(quote=flag.quote, reason=flag.reason, span=find_quote(flag.quote, text))
            finding = next((known for known in voters if _overlap(known, new)), new)
            voters.setdefault(finding, set()).add(number)
    return tuple(found.model_copy(update={"votes": len(by)}) for found, by in voters.items())


def _overlap(one: Finding, other: Finding) -> bool:
    if one.span is None or other.span is None:
        return False
    return one.span[0] < other.span[1] and other.span[0] < one.span[1]
