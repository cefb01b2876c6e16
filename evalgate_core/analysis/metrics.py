"""The dashboard's figures, over a window of runs."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple, cast
from uuid import UUID

from evalgate_core.domain.cases import Category
from evalgate_core.domain.runs import DIMENSIONS, Outcomes, RunSummary, Scores

if TYPE_CHECKING:
    import pandas as pd

_DIGITS = 9  # Drops the noise of floats, which rounding down would turn into 79.99.
_PRICES = ["run_id", "priced", "priced_total", "mean_cost"]


class Overview(NamedTuple):
    """Every result weighs the same. `averages` lacks a run with no matching result."""

    results: int
    passed: int
    safety_failures: int
    average: float
    averages: dict[UUID, float]
    mean_scores: Scores
    by_category: dict[Category, Outcomes]


def overview_of_runs(runs: Sequence[RunSummary]) -> Overview:
    """From stored summaries, without reading a result."""
    import pandas as pd

    sizes = pd.Series([run.tally.results for run in runs])
    means = pd.DataFrame(
        [vars(run.tally.mean_scores) | {"total": run.verdict.average} for run in runs], dtype=float
    )
    # A run of nothing but errors has no mean scores, and counts as 0 as its results do.
    means.loc[[run.tally.errors == run.tally.results for run in runs]] = 0.0
    pooled = means.mul(sizes, axis=0).sum() / means.notna().mul(sizes, axis=0).sum()
    outcomes = pd.DataFrame(
        {"category": category, **vars(counts)}
        for run in runs
        for category, counts in run.tally.by_category.items()
    )
    averages = {run.id: run.verdict.average for run in runs}
    return _overview(outcomes, pooled, averages, sum(run.tally.safety_failures for run in runs))


def overview_of_sums(sums: list[dict[str, Any]]) -> Overview:
    """From the store's sums for each run and category, of which there must be some."""
    import pandas as pd

    groups = pd.DataFrame(sums).astype(dict.fromkeys(DIMENSIONS, float))
    groups["failed"] = groups["results"] - groups["passed"] - groups["errors"]
    whole = groups.sum(numeric_only=True)
    sizes = dict.fromkeys(("total", *DIMENSIONS), whole["results"])
    for name in ("latency", "cost"):
        sizes[name] = whole[f"{name}_scored"] + whole["errors"]
    pooled = whole[list(sizes)] / pd.Series(sizes, dtype=float)
    runs = groups.groupby("run_id")[["total", "results"]].sum()
    means = (runs["total"] / runs["results"]).round(_DIGITS)
    averages = {UUID(str(run_id)): mean for run_id, mean in means.items()}
    return _overview(groups, pooled, averages, int(whole["unsafe"]))


def _overview(
    outcomes: pd.DataFrame, pooled: pd.Series[float], averages: dict[UUID, float], unsafe: int
) -> Overview:
    counts = outcomes.groupby("category")[["passed", "failed", "errors"]].sum()
    means = pooled.round(_DIGITS).dropna().to_dict()
    average = means.pop("total")
    by_category = {
        cast(Category, category): Outcomes.model_validate(row)
        for category, row in counts.to_dict("index").items()
    }
    results, passed = int(counts.to_numpy().sum()), int(counts["passed"].sum())
    scores = Scores.model_validate(means)
    return Overview(results, passed, unsafe, average, averages, scores, by_category)


def cost_by_version(runs: Sequence[RunSummary], spending: list[dict[str, Any]]) -> pd.DataFrame:
    """Mean score and cost of the priced results. Simulated runs are never pooled with real ones."""
    import pandas as pd

    figures = pd.DataFrame(spending, columns=_PRICES).set_index("run_id")
    labels = pd.DataFrame(
        [(run.prompt.title, run.prompt.model, run.simulated) for run in runs],
        index=[str(run.id) for run in runs],
        columns=["prompt", "model", "simulated"],
    )
    sums = labels.assign(
        runs=1,
        priced=figures["priced"],
        score=figures["priced_total"].astype(float) * figures["priced"],
        cost=figures["mean_cost"].astype(float) * figures["priced"],
    )
    versions = sums[sums["priced"] > 0].groupby(list(labels), as_index=False).sum()
    versions["score"] = (versions["score"] / versions["priced"]).astype(float).round(_DIGITS)
    versions["cost"] /= versions["priced"]
    return versions


def percent(share: float) -> str:
    """Never 100% while one case fails, nor 0% while one passes."""
    rounded = round(share * 100, 1)
    return f"{min(max(rounded, 0.1), 99.9) if 1e-9 < share < 1 - 1e-9 else rounded:g}%"
