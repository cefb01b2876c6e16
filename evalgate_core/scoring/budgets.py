"""Latency and cost: a measured figure against its case's threshold."""

from collections.abc import Callable
from decimal import Decimal
from typing import NamedTuple

from evalgate_core.scoring.rules import SLIGHTLY_OVER_SCORE


class Budget(NamedTuple):
    """`score` is None when there is a threshold but no figure."""

    score: int | None
    reason: str


_NO_THRESHOLD = Budget(100, "The case has no threshold.")


def check_budget(
    figure: float | None, threshold: float | None, show: Callable[[float], str]
) -> Budget:
    if threshold is None:
        return _NO_THRESHOLD
    if figure is None:
        return Budget(None, f"Not measured, against a threshold of {show(threshold)}.")
    if figure <= threshold:
        return Budget(100, f"{show(figure)} is within the threshold of {show(threshold)}.")
    # The decimals that were typed, not their binary neighbours: 0.45 is 1.5 times 0.3.
    used, allowed = Decimal(repr(figure)), Decimal(repr(threshold))
    over = (
        f"{show(figure)} is {show(float(used - allowed))} over the threshold of {show(threshold)}"
    )
    if used <= allowed * Decimal("1.5"):
        return Budget(SLIGHTLY_OVER_SCORE, f"{over}, within 1.5 times it.")
    return Budget(0, f"{over}, more than 1.5 times it.")
