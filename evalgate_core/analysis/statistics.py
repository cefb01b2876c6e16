"""The tests and intervals behind a comparison, each at 95%."""

from math import sqrt
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import special

ALPHA = 0.05
POWER = 0.8

Trend = Literal["better", "worse", "undetected"]
Interval = tuple[float, float]


class MeanChange(NamedTuple):
    """`detectable` is the smallest true change that would be found four times in five."""

    mean: float | None
    interval: Interval | None = None
    detectable: float | None = None
    trend: Trend = "undetected"


def paired_t(differences: NDArray[np.float64]) -> MeanChange:
    """No pairs give no mean, and one pair no interval.

    When every pair moved alike, the interval has no width and proves nothing, so the sign test
    decides: it takes six such pairs to rule out chance.
    """
    pairs = len(differences)
    if pairs < 2:
        return MeanChange(float(differences[0]) if pairs else None)
    if differences.min() == differences.max():
        mean = float(differences[0])
        proven = mean != 0 and exact_mcnemar(pairs, 0) < ALPHA
        return MeanChange(mean, (mean, mean), None, _trend(mean, proven))
    mean = float(differences.mean())
    error = float(differences.std(ddof=1)) / sqrt(pairs)
    critical, power = map(float, special.stdtrit(pairs - 1, [1 - ALPHA / 2, POWER]))
    margin = critical * error
    interval = (mean - margin, mean + margin)
    return MeanChange(mean, interval, (critical + power) * error, _trend(mean, abs(mean) > margin))


def _trend(mean: float, proven: bool) -> Trend:
    if not proven:
        return "undetected"
    return "better" if mean > 0 else "worse"


def exact_mcnemar(regressed: int, fixed: int) -> float:
    """Two-sided: how likely a split this uneven is, if a flip is as likely either way."""
    if regressed == fixed:
        return 1.0
    return min(1.0, 2 * float(special.bdtr(min(regressed, fixed), regressed + fixed, 0.5)))


def wilson(passed: int, total: int) -> Interval:
    """For a share of at least one case."""
    z = float(special.ndtri(1 - ALPHA / 2))
    centre = (passed + z * z / 2) / (total + z * z)
    margin = z * sqrt(passed * (total - passed) / total + z * z / 4) / (total + z * z)
    return max(0.0, centre - margin), min(1.0, centre + margin)


def unseen_share(cases: int) -> float:
    """The largest share of inputs that could have changed while none of `cases` did."""
    return float(1 - ALPHA ** (1 / cases))
