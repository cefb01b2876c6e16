"""Draws a chart whose marks lead to their rows on Results."""

from collections.abc import Callable, Mapping

import pyarrow as pa  # type: ignore[import-untyped]
import streamlit as st

from evalgate_core.analysis import charts
from evalgate_core.analysis.chart_rows import category_rows, dimension_rows
from evalgate_core.domain.cases import Category
from evalgate_core.domain.runs import Outcomes, Scores
from evalgate_ui.links import go_to

Query = Mapping[str, object]


def chart(
    name: str, spec: charts.Spec, rows: list[charts.Row], height: int, to: Callable[[int], Query]
) -> None:
    """`to` gives the query on Results for the row at an index."""
    spec = charts.with_rows(spec, rows)
    # Streamlit would take the rows to Arrow by way of pandas, which is most of what a chart costs.
    spec["datasets"]["rows"] = pa.Table.from_pylist(spec["datasets"]["rows"])
    event = st.vega_lite_chart(
        spec=spec,
        width="stretch",
        height=height,
        key=f"chart_{name}",
        on_select="rerun",
        selection_mode=charts.PICK,
    )
    for mark in event["selection"].get(charts.PICK) or ():
        if (index := int(mark.get("key", -1))) in range(len(rows)):
            go_to("Results", **to(index))


def breakdown(means: Scores, by_category: Mapping[Category, Outcomes], within: Query) -> None:
    """The five scores, and results by category. `within` is the query that they summarise."""
    left, right = st.columns(2)
    scores, outcomes = dimension_rows(means), category_rows(by_category)

    def lost_points(index: int) -> Query:
        return {**within, "lost": scores[index]["dimension"].lower()}

    def in_category(index: int) -> Query:
        row = outcomes[index]
        return {**within, "category": row["category"].lower(), "show": row["outcome"].lower()}

    with left.card("The five scores"):
        chart("dimensions", charts.dimensions(), scores, 220, lost_points)
    with right.card("Results by category"):
        chart("categories", charts.categories(), outcomes, 220, in_category)
