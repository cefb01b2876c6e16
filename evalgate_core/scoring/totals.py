"""Exact arithmetic on scores. Only what is shown is rounded, and always down."""

from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from evalgate_core.domain.runs import DIMENSIONS, Scores
from evalgate_core.scoring.rules import PASS_MARK, WEIGHTS


class Points(NamedTuple):
    """A result's five scores in whole numbers, with quality as items found of items expected."""

    found: int
    expected: int
    safety: int
    format: int
    latency: int | None
    cost: int | None


class Totals(NamedTuple):
    exact_scores: tuple[Fraction | int | None, ...]
    exact_total: Fraction
    scores: Scores
    total: float
    reaches_pass_mark: bool


def round_down(value: Fraction | int) -> float:
    return value.numerator * 100 // value.denominator / 100


def shown_scores(exact: tuple[Fraction | int | None, ...]) -> Scores:
    shown = (None if score is None else round_down(score) for score in exact)
    return Scores(**dict(zip(DIMENSIONS, shown, strict=True)))


@lru_cache(maxsize=4096)  # A run of any size has few distinct combinations.
def add_up(points: Points | None) -> Totals:
    """None stands for an error result."""
    if points is None:
        return Totals((None,) * len(DIMENSIONS), Fraction(0), Scores(), 0.0, False)
    quality = Fraction(100 * points.found, points.expected) if points.expected else 100
    exact = (quality, points.safety, points.format, points.latency, points.cost)
    weighted = sum(
        WEIGHTS[dimension] * (100 if score is None else score)
        for dimension, score in zip(DIMENSIONS, exact, strict=True)
    )
    total = Fraction(weighted, 100)
    return Totals(exact, total, shown_scores(exact), round_down(total), total >= PASS_MARK)
