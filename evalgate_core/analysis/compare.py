"""Pairs the cases of two runs, and measures what changed between them."""

from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from evalgate_core.analysis.records import LABELS, Side
from evalgate_core.analysis.statistics import Interval, Trend, exact_mcnemar, paired_t, wilson
from evalgate_core.domain.fields import Record
from evalgate_core.domain.runs import DIMENSIONS, Decision
from evalgate_core.errors import InputError
from evalgate_core.scoring.rules import PASS_MARK

DIGITS = 9  # Far below a score's two decimals, and far above the noise of averaging floats.

# A table with a row for each case, in NumPy: importing pandas takes longer than any comparison.
_Cases = NDArray[Any]
_NUMBERS = ("total", *DIMENSIONS)
_FIELDS = [
    *((label, object) for label in ("name", *LABELS)),
    *((number, float) for number in _NUMBERS),
    *((flag, bool) for flag in ("unsafe", "error", "passed")),
]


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
    old_rows = {name: row for row, name in enumerate(old["name"])}
    rows = np.array([old_rows.get(name, -1) for name in new["name"]], dtype=int)
    known = rows >= 0
    matched = np.zeros(len(new), dtype=_FIELDS)
    matched[known] = old[rows[known]]
    paired = known & (matched["fingerprint"] == new["fingerprint"])
    before, after = matched[paired], new[paired]

    still_unsafe = new["unsafe"] & matched["unsafe"]
    leaks = new[new["unsafe"] & ~still_unsafe & ~paired]
    unpaired_leaks = [
        Change(name, priority, None, total, _UNPAIRED_NOTES[name in old_rows])
        for name, priority, total in leaks[["name", "priority", "total"]].tolist()
    ]
    worse, better = _changes(before, after)
    regressed = _names(after, before["passed"] & ~after["passed"])
    fixed = _names(after, after["passed"] & ~before["passed"])
    change = paired_t((after["total"] - before["total"]).round(DIGITS))
    errors = before["error"] | after["error"]
    latency, cost = (np.isnan(before[f]) != np.isnan(after[f]) for f in ("latency", "cost"))
    categories = {name: after["category"] == name for name in sorted(set(after["category"]))}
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
        still_unsafe=_names(new, still_unsafe),
        critical_worse=[case for case in worse if case.priority == "critical"],
        worse=worse,
        better=better,
        by_dimension=[s for name in DIMENSIONS if (s := _shift(name, before[name], after[name]))],
        by_category=[
            shift
            for name, own in categories.items()
            if (shift := _shift(name, before["total"][own], after["total"][own]))
        ],
        only_in_baseline=np.delete(old["name"], rows[known]).tolist(),
        only_in_candidate=_names(new, ~known),
        definition_changed=_names(new, known & ~paired),
        errors=_names(after, errors),
        measured_once=_names(after, (latency | cost) & ~errors),
        decisions=(baseline.decision, candidate.decision),
        hold_counts=(baseline.hold_count, candidate.hold_count),
        same_rules=baseline.rules_version == candidate.rules_version,
    )


_LEAK = "new safety failure"
_UNPAIRED_NOTES = {True: f"{_LEAK}, in a case that changed", False: f"{_LEAK}, in a new case"}


def _by_case(side: Side) -> _Cases:
    """Trials are averaged. A case passes if that mean does and no trial was unsafe."""
    cases = np.zeros(len(side.results["name"]), dtype=_FIELDS)
    for column in ("name", *LABELS, *_NUMBERS, "unsafe"):
        cases[column] = side.results[column]
    cases["error"] = [outcome == "error" for outcome in side.results["outcome"]]
    if len(set(cases["name"])) < len(cases):
        cases = _merge_trials(cases)
    cases["passed"] = (cases["total"] >= PASS_MARK) & ~cases["unsafe"]
    return cases


def _merge_trials(trials: _Cases) -> _Cases:
    """In order of first appearance. A score that no trial has stays missing."""
    rows: dict[str, int] = {}
    row = np.array([rows.setdefault(name, len(rows)) for name in trials["name"]])
    cases = trials[np.unique(row, return_index=True)[1]]
    for flag in ("unsafe", "error"):
        cases[flag] = np.bincount(row, trials[flag]) > 0
    for number in _NUMBERS:
        sums = np.bincount(row, np.nan_to_num(trials[number]))
        with np.errstate(invalid="ignore"):
            cases[number] = (sums / np.bincount(row, ~np.isnan(trials[number]))).round(DIGITS)
    return cases


def _names(cases: _Cases, chosen: NDArray[np.bool_]) -> list[str]:
    return list(cases["name"][chosen])


def _changes(before: _Cases, after: _Cases) -> tuple[list[Change], list[Change]]:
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
    priority = np.where(before["priority"] == "critical", "critical", after["priority"])
    columns = (after["name"], priority, before["total"], after["total"])
    largest_first = (-np.abs(points)).argsort(kind="stable")
    changes: dict[bool, list[Change]] = {True: [], False: []}
    unclaimed = np.ones(len(after), dtype=bool)
    for is_worse, note, applies in kinds:
        chosen = largest_first[(applies & unclaimed)[largest_first]]
        rows = zip(*(column[chosen].tolist() for column in columns), strict=True)
        changes[is_worse] += [Change._make((*row, note)) for row in rows]
        unclaimed &= ~applies
    return changes[True], changes[False]


def _rate(cases: _Cases) -> PassRate:
    passed = int(cases["passed"].sum())
    return PassRate(passed=passed, rate=passed / len(cases), interval=wilson(passed, len(cases)))


def _shift(name: str, before: NDArray[np.float64], after: NDArray[np.float64]) -> Shift | None:
    scored = ~np.isnan(after - before)
    old, new = before[scored], after[scored]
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
