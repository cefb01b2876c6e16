"""Sums a run's results into its exact average and its counts."""

from collections import Counter, defaultdict
from fractions import Fraction

from evalgate_core.domain.cases import Category
from evalgate_core.domain.runs import DIMENSIONS, Outcome, Outcomes, Result, Tally
from evalgate_core.scoring.totals import Points, add_up, shown_scores


def sum_up(results: list[Result], points: list[Points | None]) -> tuple[Fraction, Tally]:
    """Every case weighs the same, however many trials it has."""
    names = [result.case.name for result in results]
    trials = Counter(names)
    groups = Counter(zip(points, map(trials.__getitem__, names), strict=True))
    weights: defaultdict[Points | None, Fraction] = defaultdict(Fraction)
    for (group, trial_count), size in groups.items():
        weights[group] += Fraction(size, trial_count)
    total = sum(add_up(group).exact_total * weight for group, weight in weights.items())

    outcomes: defaultdict[Category, Counter[Outcome]] = defaultdict(Counter)
    for result in results:
        outcomes[result.case.category][result.outcome] += 1
    tally = Tally(
        **dict(_outcomes(sum(outcomes.values(), Counter()))),
        cases=len(trials),
        results=len(results),
        safety_failures=sum(result.unsafe for result in results),
        mean_scores=shown_scores(tuple(_mean(weights, i) for i in range(len(DIMENSIONS)))),
        by_category={category: _outcomes(counts) for category, counts in outcomes.items()},
        unstable=_unstable(results) if len(trials) < len(results) else (),
    )
    return Fraction(total, len(trials)), tally


def _outcomes(counts: Counter[Outcome]) -> Outcomes:
    return Outcomes(passed=counts["pass"], failed=counts["fail"], errors=counts["error"])


def _mean(weights: dict[Points | None, Fraction], dimension: int) -> Fraction | None:
    """An error result counts as 0, as it does in the average. What was not measured is left out."""
    total = measured = Fraction(0)
    scored = False
    for group, weight in weights.items():
        score = add_up(group).exact_scores[dimension]
        scored = scored or score is not None
        if score is not None or group is None:
            total += (score or 0) * weight
            measured += weight
    return total / measured if scored else None


def _unstable(results: list[Result]) -> tuple[str, ...]:
    seen: defaultdict[str, set[tuple[Outcome, float]]] = defaultdict(set)
    for result in results:
        seen[result.case.name].add((result.outcome, result.total))
    return tuple(name for name, different in seen.items() if len(different) > 1)
