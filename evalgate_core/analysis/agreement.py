"""How well a judge's ratings agree with a person's: quadratic weighted kappa."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from evalgate_core.domain.fields import Record

MIN_LABELLED = 20
RESAMPLES = 2000

Pair = tuple[int, int]  # The person's rating, then the judge's.


class Agreement(Record):
    """`n` counts responses. `kappa` is None while withheld, or if every rating is the same."""

    n: int
    kappa: float | None = None
    interval: tuple[float, float] | None = None

    @property
    def withheld(self) -> bool:
        return self.n < MIN_LABELLED

    @property
    def strength(self) -> str | None:
        if self.kappa is None:
            return None
        return "strong" if self.kappa >= 0.6 else "moderate" if self.kappa >= 0.4 else "poor"

    @property
    def sentence(self) -> str:
        if self.withheld:
            return (
                f"Kappa is withheld until {MIN_LABELLED} responses have both a person's labels "
                f"and the judge's ({self.n} so far)."
            )
        if self.kappa is None or self.interval is None:
            return f"Kappa is undefined, since all {self.n:,} responses got the same rating."
        return (
            f"Agreement is {self.strength}: quadratic weighted kappa {self.kappa:.4f} "
            f"(95% interval {self.interval[0]:.2f} to {self.interval[1]:.2f}) "
            f"on {self.n:,} responses."
        )


def measure_agreement(responses: Sequence[Sequence[Pair]]) -> Agreement:
    """Each response has a pair for each dimension rated.

    The interval is a seeded bootstrap of whole responses, whose ratings are not independent.
    """
    rated = Counter(tuple(pairs) for pairs in responses if pairs)
    n = rated.total()
    if n < MIN_LABELLED:
        return Agreement(n=n)
    kinds = sorted(rated)
    sums = np.array([_sums(pairs) for pairs in kinds], dtype=float)
    times = np.array([rated[pairs] for pairs in kinds])
    if np.isnan(kappa := _kappa(times @ sums)):
        return Agreement(n=n)
    resampled = np.random.default_rng(0).multinomial(n, times / n, RESAMPLES) @ sums
    low, high = np.nanpercentile(_kappa(resampled.T), [2.5, 97.5])
    return Agreement(n=n, kappa=float(kappa), interval=(float(low), float(high)))


def confusion(responses: Sequence[Sequence[Pair]], scale: Sequence[int]) -> list[list[int]]:
    """Counts, with a row for each of the person's ratings and a column for each of the judge's."""
    counts = Counter(pair for pairs in responses for pair in pairs)
    return [[counts[person, judge] for judge in scale] for person in scale]


def _sums(pairs: Sequence[Pair]) -> list[int]:
    terms = ((1, p, j, p * p + j * j, (p - j) ** 2) for p, j in pairs)
    return [sum(column) for column in zip(*terms, strict=True)]


def _kappa(sums: NDArray[np.float64]) -> NDArray[np.float64]:
    """One less the squared distance seen, over that expected of ratings paired by chance.

    Distances are those of the scale, so a level that nobody used still counts as a step.
    """
    pairs, person, judge, squares, distance = sums
    with np.errstate(invalid="ignore"):
        return np.asarray(1 - pairs * distance / (pairs * squares - 2 * person * judge))
