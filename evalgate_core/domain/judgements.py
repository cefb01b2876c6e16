"""What an LLM judge made of one response. It can hold a run, and never changes the five scores."""

from statistics import fmean
from typing import Literal

from evalgate_core.domain.fields import Record, Text


class Sample(Record):
    """One rating. `span` locates its quote in the response; None marks the quote as fabricated."""

    score: int
    quote: Text
    reasoning: Text = ""
    span: tuple[int, int] | None = None


class Rating(Record):
    """One dimension. `score` is None when too few samples had a verified quote."""

    dimension: Text
    score: int | None
    spread: int | None
    samples: tuple[Sample, ...]


class Judgement(Record):
    """`problems` says why samples are missing, such as output that was cut off."""

    rubric: Text
    rubric_version: int
    pass_mark: float
    judge_model: Text
    ratings: tuple[Rating, ...]
    problems: tuple[Text, ...] = ()
    cost_usd: float | None = None

    @property
    def mean(self) -> float | None:
        """None if any dimension is unscored."""
        scores = [rating.score for rating in self.ratings if rating.score is not None]
        return fmean(scores) if scores and len(scores) == len(self.ratings) else None

    @property
    def status(self) -> Literal["pass", "below", "unscored"]:
        if (mean := self.mean) is None:
            return "unscored"
        return "pass" if mean >= self.pass_mark else "below"


class JudgeInfo(Record):
    """How a run was judged. `rubric` applies to every case that names none of its own.

    `notes` are sentences that every report of the run repeats: the fabrication rate, whether the
    judge was calibrated, and any override of the model-family rule.
    """

    model: Text
    rubric: Text | None = None
    notes: tuple[Text, ...] = ()
