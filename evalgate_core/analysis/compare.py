"""Pairs the cases of two runs, and measures what changed between them."""

from typing import Literal, NamedTuple

import pandas as pd

from evalgate_core.analysis.records import COLUMNS, LABELS, Side
from evalgate_core.analysis.statistics import Interval, Trend, exact_mcnemar, paired_t, wilson
from evalgate_core.domain.fields import Record
from evalgate_core.domain.runs import DIMENSIONS, Decision
from evalgate_core.errors import InputError
from evalgate_core.scoring.rules import PASS_MARK

DIGITS = 9  # Far below a score's two decimals, and far above the noise of averaging floats.


class Change(NamedTuple):
    """One case's mean totals. `baseline` is None when the case has no pair."""

    name: str
    priority: str
    baseline: float | None
    candidate: float
    note: str


class Shift(Record):
    """The mean of one dimension or category, over the paired cases scored in both runs."""

    name: str
    cases: int
    baseline: float
    candidate: float
    difference: float
    interval: Interval | None
    trend: Trend


class PassRate(Record):
    passed: int
    rate: float
    interval: Interval


class Comparison(Record):
    """Differences are candidate minus baseline. Lists of changes put the largest first."""

    paired: int
    trend: Trend
    mean_difference: float | None
    interval: Interval | None
    detectable_difference: float | None
    regressed: list[str]
    fixed: list[str]
    mcnemar_p: float | None
    pass_rates: dict[Literal["baseline", "candidate"], PassRate]
    new_safety_failures: list[Change]
    still_unsafe: list[str]
    critical_worse: list[Change]
    worse: list[Change]
    better: list[Change]
    by_dimension: list[Shift]
    by_category: list[Shift]
    only_in_baseline: list[str]
    only_in_candidate: list[str]
    definition_changed: list[str]
    errors: list[str]
    measured_once: list[str]
    same_rules: bool
    decisions: tuple[Decision, Decision]
    hold_counts: tuple[int, int]


def compare_runs(baseline: Side, candidate: Side) -> Comparison:
    """Cases pair by name, and only where they ask and check the same."""
    if baseline.simulated != candidate.simulated:
        which = "baseline" if baseline.simulated else "candidate"
        raise InputError(
            f"The {which} has simulated responses or figures and the other run does not, so a "
            "difference would say nothing about the prompt. Compare two runs of one kind."
        )
    old, new = _by_case(baseline), _by_case(candidate)
    matched = old.reindex(new.index)
    known = matched["fingerprint"].notna()
    paired = matched["fingerprint"] == new["fingerprint"]
    before, after = old.loc[new.index[paired]], new[paired]

    still_unsafe = new["unsafe"] & matched["unsafe"].eq(True)
    unpaired_leaks = [
        Change(str(name), priority, None, total, _UNPAIRED_NOTES[bool(was_known)])
        for name, priority, total, was_known in new.assign(known=known)
        .loc[new["unsafe"] & ~still_unsafe & ~paired, ["priority", "total", "known"]]
        .itertuples()
    ]
    worse, better = _changes(before, after)
    regressed = after.index[before["passed"] & ~after["passed"]].tolist()
    fixed = after.index[after["passed"] & ~before["passed"]].tolist()
    change = paired_t((after["total"] - before["total"]).round(DIGITS).to_numpy())
    errors = before["error"] | after["error"]
    figures = ["latency", "cost"]
    measured_once = (before[figures].isna() != after[figures].isna()).any(axis=1) & ~errors
    return Comparison.model_construct(
        paired=len(after),
        trend=change.trend,
        mean_difference=change.mean,
        interval=change.interval,
        detectable_difference=change.detectable,
        regressed=regressed,
        fixed=fixed,
        mcnemar_p=exact_mcnemar(len(regressed), len(fixed)) if len(after) else None,
        pass_rates={"baseline": _rate(before), "candidate": _rate(after)} if len(after) else {},
        new_safety_failures=[case for case in worse if case.note == _LEAK] + unpaired_leaks,
        still_unsafe=new.index[still_unsafe].tolist(),
        critical_worse=[case for case in worse if case.priority == "critical"],
        worse=worse,
        better=better,
        by_dimension=[s for name in DIMENSIONS if (s := _shift(name, before[name], after[name]))],
        by_category=[
            shift
            for name, rows in sorted(after.groupby("category").indices.items())
            if (shift := _shift(str(name), before["total"].iloc[rows], after["total"].iloc[rows]))
        ],
        only_in_baseline=old.index.difference(new.index, sort=False).tolist(),
        only_in_candidate=new.index[~known].tolist(),
        definition_changed=new.index[known & ~paired].tolist(),
        errors=after.index[errors].tolist(),
        measured_once=after.index[measured_once].tolist(),
        decisions=(baseline.decision, candidate.decision),
        hold_counts=(baseline.hold_count, candidate.hold_count),
        same_rules=baseline.rules_version == candidate.rules_version,
    )


_LEAK = "new safety failure"
_UNPAIRED_NOTES = {True: f"{_LEAK}, in a case that changed", False: f"{_LEAK}, in a new case"}


def _by_case(side: Side) -> pd.DataFrame:
    """Trials are averaged. A case passes if that mean does and no trial was unsafe."""
    numbers = ["total", *DIMENSIONS]
    types = dict.fromkeys(COLUMNS, "object") | dict.fromkeys(numbers, "float") | {"unsafe": "bool"}
    cases = pd.DataFrame({c: pd.Series(side.results[c], dtype=kind) for c, kind in types.items()})
    cases["error"] = cases["outcome"] == "error"
    cases = cases.set_index("name")
    if not cases.index.is_unique:
        how = dict.fromkeys(LABELS, "first") | dict.fromkeys(numbers, "mean")
        cases = cases.groupby("name", sort=False).agg(how | {"unsafe": "any", "error": "any"})
        cases = cases.round(DIGITS)
    return cases.assign(passed=(cases["total"] >= float(PASS_MARK)) & ~cases["unsafe"])


def _changes(before: pd.DataFrame, after: pd.DataFrame) -> tuple[list[Change], list[Change]]:
    """The cases that got worse, and those that got better. Safety and passing outrank points."""
    points = after["total"] - before["total"]
    kinds = (
        (True, _LEAK, after["unsafe"] & ~before["unsafe"]),
        (True, "no longer passes", before["passed"] & ~after["passed"]),
        (False, "now passes", after["passed"] & ~before["passed"]),
        (True, "lost points", points < 0),
        (False, "gained points", points > 0),
    )
    # A case that was critical in either run counts as critical.
    priority = after["priority"].mask(before["priority"] == "critical", "critical")
    table = pd.DataFrame({"priority": priority, "old": before["total"], "new": after["total"]})
    rows = table.reset_index().to_numpy()
    largest_first = (-points.abs()).to_numpy().argsort(kind="stable")
    changes: dict[bool, list[Change]] = {True: [], False: []}
    unclaimed = pd.Series(True, index=after.index)
    for is_worse, note, applies in kinds:
        chosen = largest_first[(applies & unclaimed).to_numpy()[largest_first]]
        changes[is_worse] += [Change._make((*row, note)) for row in rows[chosen].tolist()]
        unclaimed &= ~applies
    return changes[True], changes[False]


def _rate(cases: pd.DataFrame) -> PassRate:
    passed = int(cases["passed"].sum())
    return PassRate(passed=passed, rate=passed / len(cases), interval=wilson(passed, len(cases)))


def _shift(name: str, before: "pd.Series[float]", after: "pd.Series[float]") -> Shift | None:
    old, new = before.to_numpy(), after.to_numpy()
    scored = ~pd.isna(new - old)
    old, new = old[scored], new[scored]
    change = paired_t((new - old).round(DIGITS))
    if change.mean is None:
        return None
    return Shift(
        name=name,
        cases=len(old),
        baseline=round(float(old.mean()), DIGITS),
        candidate=round(float(new.mean()), DIGITS),
        difference=change.mean,
        # With no spread there is nothing to estimate an error from.
        interval=change.interval if change.detectable else None,
        trend=change.trend,
    )
