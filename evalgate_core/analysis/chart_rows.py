"""The rows of the charts that pages and reports share."""

from collections.abc import Mapping
from typing import Any, get_args

from evalgate_core.domain.cases import Category
from evalgate_core.domain.runs import DIMENSIONS, Outcomes, Scores
from evalgate_core.wording import score


def dimension_rows(means: Scores) -> list[dict[str, Any]]:
    """A dimension that was not measured keeps its place, with no bar, and says so."""
    values = vars(means)
    return [
        {"dimension": name.title(), "score": float(values[name] or 0), "shown": score(values[name])}
        for name in DIMENSIONS
    ]


def category_rows(by_category: Mapping[Category, Outcomes]) -> list[dict[str, Any]]:
    return [
        {"category": category.title(), "outcome": word, "results": size}
        for category in get_args(Category)
        if (tally := by_category.get(category))
        for word, size in (("Fail", tally.failed), ("Error", tally.errors), ("Pass", tally.passed))
        if size
    ]
