"""A comparison as plain text, for the terminal and for sending on."""

from collections.abc import Iterator

from evalgate_core.analysis import findings
from evalgate_core.analysis.compare import Change, Comparison
from evalgate_core.wording import count, score


def lines(comparison: Comparison, listed: int) -> Iterator[str]:
    yield from findings.alarms(comparison) or [findings.all_clear(comparison)]
    yield findings.average_sentence(comparison)
    yield from findings.cautions(comparison)
    if comparison.mcnemar_p is None:
        return
    yield ""
    for side, rate in comparison.pass_rates.items():
        yield f"Pass rate of the {side}: {findings.pass_rate(rate)}"
    yield (
        f"{len(comparison.regressed):,} regressed, {len(comparison.fixed):,} fixed "
        f"(exact McNemar p: {findings.p_value(comparison.mcnemar_p)})"
    )
    breakdowns = {"dimension": comparison.by_dimension, "category": comparison.by_category}
    for kind, shifts in breakdowns.items():
        moves = (f"{shift.name} {findings.signed(shift.difference)}" for shift in shifts)
        yield f"By {kind}: {', '.join(moves) or 'nothing was scored in both runs'}"
    yield from _listing("worse", comparison.worse, listed)
    yield from _listing("better", comparison.better, listed)


def _listing(direction: str, changes: list[Change], listed: int) -> Iterator[str]:
    if changes:
        yield from ("", f"{count(len(changes), 'case')} got {direction}:")
    for case in changes[:listed]:
        yield f"  {score(case.baseline):>5} → {score(case.candidate):<5}  {case.name} ({case.note})"
    if len(changes) > listed:
        yield f"  and {len(changes) - listed:,} more"
