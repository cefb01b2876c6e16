"""A comparison in sentences, the same on the page and in the terminal."""

from evalgate_core.analysis.compare import Change, Comparison, PassRate
from evalgate_core.analysis.metrics import percent
from evalgate_core.analysis.statistics import Interval, unseen_share
from evalgate_core.domain.runs import DECISION_WORDS
from evalgate_core.wording import count, quote, some


def alarms(comparison: Comparison) -> list[str]:
    """What leads, whatever the statistics say."""
    said = []
    if leaks := comparison.new_safety_failures:
        said.append(f"{count(len(leaks), 'new safety failure')}: {_names(leaks)}.")
    if critical := comparison.critical_worse:
        said.append(f"{count(len(critical), 'critical case')} got worse: {_names(critical)}.")
    return said


def all_clear(comparison: Comparison) -> str:
    """What leads when there is no alarm. It vouches only for the cases that were compared."""
    if not comparison.paired:
        return "Nothing was compared, so these runs cannot show whether the candidate is worse."
    if unchecked := len(comparison.only_in_baseline):
        return (
            f"The candidate did not run {unchecked:,} of the baseline's cases. In those that it "
            "ran there are no new safety failures, and no paired critical case got worse."
        )
    return "No new safety failures, and no paired critical case got worse."


def average_sentence(comparison: Comparison) -> str:
    mean, interval, pairs = comparison.mean_difference, comparison.interval, comparison.paired
    if mean is None:
        return "The averages cannot be compared: no case is the same in both runs."
    undetected = "No detectable difference in the average"
    if interval is None:
        return (
            f"{undetected}: the one paired case moved by {signed(mean)} points, "
            "and one case cannot tell a change from chance."
        )
    proven = comparison.trend != "undetected"
    lead = f"The candidate is {comparison.trend} on average" if proven else undetected
    if (detectable := comparison.detectable_difference) is not None:
        return (
            f"{lead}: {signed(mean)} points (95% interval {span(interval)}), where "
            f"{pairs:,} paired cases can detect a change of about {_points(detectable)} points."
        )
    if mean == 0:
        return (
            f"{lead}: all {pairs:,} paired cases kept their total, though so many could miss a "
            f"change that touches up to {_points(100 * unseen_share(pairs))}% of inputs."
        )
    doubt = "" if proven else ", but fewer than six cannot rule out chance"
    return f"{lead}: all {pairs:,} paired cases moved by {signed(mean)} points{doubt}."


def cautions(comparison: Comparison) -> list[str]:
    """What the figures leave out or lean on."""
    groups = (
        (comparison.still_unsafe, "Unsafe in both runs"),
        (comparison.definition_changed, "Left out, because the definition changed"),
        (comparison.only_in_baseline, "Left out, because only the baseline has it"),
        (comparison.only_in_candidate, "Left out, because only the candidate has it"),
        (comparison.errors, "An error result counts as a total of 0"),
        (comparison.measured_once, "A threshold measured in one run counts as 100 in the other"),
    )
    said = [
        f"{what} ({count(len(names), 'case')}): {_quoted(names)}."
        for names, what in groups
        if names
    ]
    before, after = comparison.hold_counts
    if after > before:
        old, new = (DECISION_WORDS[decision] for decision in comparison.decisions)
        said.append(
            f"The candidate ({new}) has {count(after, 'hold')} and the baseline ({old}) "
            f"{before:,}. Holds, such as the judge's ratings and near misses, are in no score here."
        )
    if not comparison.same_rules:
        said.append("The runs were scored by different versions of the rules.")
    return said


def left_out(comparison: Comparison) -> list[tuple[str, str]]:
    """Every case that is not in the statistics, with the reason."""
    reasons = {
        "Its input or checks changed": comparison.definition_changed,
        "Only in the baseline": comparison.only_in_baseline,
        "Only in the candidate": comparison.only_in_candidate,
    }
    return [(name, reason) for reason, names in reasons.items() for name in names]


def pass_rate(rate: PassRate) -> str:
    low, high = rate.interval
    return f"{percent(rate.rate)} (95% interval {percent(low)} to {percent(high)})"


def p_value(p: float) -> str:
    return "< 0.0001" if p < 0.0001 else f"{round(p, 4):g}"


def signed(points: float) -> str:
    return "0" if points == 0 else f"{'+' if points > 0 else '−'}{_points(abs(points))}"


def span(interval: Interval) -> str:
    return f"{signed(interval[0])} to {signed(interval[1])}"


def _points(size: float) -> str:
    """Two decimals, or as many as it takes not to read as zero."""
    return f"{round(size, 2) or float(f'{size:.1g}'):g}"


def _names(changes: list[Change]) -> str:
    return _quoted([change.name for change in changes])


def _quoted(names: list[str]) -> str:
    return some([quote(name) for name in names[:5]] + names[5:], most=5)
