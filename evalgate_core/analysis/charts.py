"""The Altair charts of pages and reports.

Building and validating a chart takes longer than drawing a page may, so each is built once,
without its data, and given rows as it is drawn. Rows' text is only ever data, never an expression.
"""

from collections.abc import Callable
from functools import cache, wraps
from typing import Any, ParamSpec, cast

import altair as alt

from evalgate_core.domain.runs import DECISION_WORDS
from evalgate_core.scoring.rules import PASS_MARK, SHIP_MARK

Spec = dict[str, Any]
Row = dict[str, Any]
Options = ParamSpec("Options")

PICK = "pick"  # The name of the selection that a click makes: its `key` says which row.
GREEN, ORANGE, RED, BLUE, GREY = "#22a06b", "#d9900d", "#e5484d", "#5b6cf0", "#7d8799"
DECISIONS = tuple(DECISION_WORDS.values())
OUTCOMES = ("Pass", "Error", "Fail")
_ROWS = alt.NamedData("rows")


def with_rows(spec: Spec, rows: list[Row]) -> Spec:
    keyed = [row | {"key": key} for key, row in enumerate(rows)]
    return {**spec, "datasets": {**spec.get("datasets", {}), "rows": keyed}}


def built_once(build: Callable[Options, alt.TopLevelMixin]) -> Callable[Options, Spec]:
    @wraps(build)
    def spec(*args: Options.args, **kwargs: Options.kwargs) -> Spec:
        built = build(*args, **kwargs).to_dict()
        del built["config"]  # Altair's default sizes would override the page's.
        return built

    return cast("Callable[Options, Spec]", cache(spec))


def _clickable(chart: alt.Chart) -> alt.Chart:
    return chart.add_params(alt.selection_point(name=PICK, fields=["key"]))


def _runs_axis() -> alt.X:
    """A step for each run, since runs come in bursts that a true time axis would pile up."""
    lines = "slice(split(datum.value, '|'), 1)"
    axis = alt.Axis(
        labelExpr=lines, labelAngle=0, labelOverlap=True, labelSeparation=6, labelFlush=False
    )
    return alt.X("step:O", title=None, axis=axis, sort="ascending")


def _names_axis(field: str) -> alt.Y:
    axis = alt.Axis(labelLimit=240, labelOverlap=False, labelFlush=False)
    return alt.Y(f"{field}:N", title=None, sort=None, axis=axis)


def _counting_axis() -> alt.Axis:
    whole_only = "datum.value % 1 ? '' : format(datum.value, ',d')"
    return alt.Axis(tickCount=5, labelExpr=whole_only)


def _legend() -> alt.Legend:
    return alt.Legend(orient="top", title=None, offset=10, padding=0)


@built_once
def score_over_time(statuses: tuple[str, ...]) -> alt.LayerChart:
    """Rows: step, run, score, status, verdict. `statuses` is DECISIONS or OUTCOMES."""
    scale = alt.Scale(zero=False, domainMax=100, padding=12)
    base = alt.Chart(_ROWS).encode(_runs_axis(), alt.Y("score:Q", title=None, scale=scale))
    shapes = alt.Scale(domain=statuses, range=["circle", "triangle", "square"])
    colours = alt.Scale(domain=statuses, range=[GREEN, ORANGE, RED])
    points = base.mark_point(filled=True, size=130, opacity=1, cursor="pointer").encode(
        color=alt.Color("status:N", scale=colours, legend=_legend()),
        shape=alt.Shape("status:N", scale=shapes, legend=_legend()),
        tooltip=["run:N", "verdict:N", "score:Q"],
    )
    # One case only passes or fails, so its history has no line for Ship.
    last, lower = (PASS_MARK, "Pass from") if statuses == OUTCOMES else (SHIP_MARK, "Block below")
    marks = alt.Chart(alt.sequence(PASS_MARK, last + 1, SHIP_MARK - PASS_MARK, as_="score"))
    marks = marks.encode(y="score:Q")
    lines = marks.mark_rule(strokeDash=[5, 4], color=GREY, aria=False)
    words = f"(datum.score == {SHIP_MARK} ? 'Ship from ' : '{lower} ') + datum.score"
    labels = (
        marks.transform_calculate(words=words)
        .mark_text(align="left", x="width", dx=6, color=GREY)
        .encode(text="words:N")
    )
    line = base.mark_line(color=GREY, strokeWidth=1.5, aria=False)
    return alt.LayerChart(layer=[lines, labels, line, _clickable(points)])


@built_once
def dimensions() -> alt.LayerChart:
    """Rows: dimension, score, shown."""
    axis = alt.Axis(values=[0, PASS_MARK, SHIP_MARK, 100])
    base = alt.Chart(_ROWS).encode(
        alt.X("score:Q", title=None, scale=alt.Scale(domain=[0, 112], nice=False), axis=axis),
        _names_axis("dimension"),
        tooltip=["dimension:N", alt.Tooltip("shown:N", title="mean score")],
    )
    labels = base.mark_text(align="left", dx=5, color=GREY).encode(text="shown:N")
    bars = _clickable(base.mark_bar(color=BLUE, size=18, cursor="pointer"))
    return alt.LayerChart(layer=[bars, labels])


@built_once
def categories() -> alt.Chart:
    """Rows: category, outcome, results."""
    colours = alt.Scale(domain=OUTCOMES, range=[GREEN, ORANGE, RED])
    return _clickable(
        alt.Chart(_ROWS)
        .mark_bar(size=18, cursor="pointer")
        .encode(
            alt.X("results:Q", title=None, axis=_counting_axis()),
            _names_axis("category"),
            alt.Color("outcome:N", scale=colours, legend=_legend()),
            alt.Order("key:Q"),
            tooltip=["category:N", "outcome:N", "results:Q"],
        )
    )


@built_once
def heatmap() -> alt.LayerChart:
    """Rows: step, run, case, total, mark. A safety failure is red whatever its total."""
    base = alt.Chart(_ROWS).encode(
        _runs_axis(),
        _names_axis("case"),
        tooltip=["case:N", "run:N", "total:Q", "unsafe:N"],
    )
    scale = alt.Scale(
        domain=[0, PASS_MARK - 0.01, PASS_MARK, SHIP_MARK, 100],
        range=["#f08a8d", "#f7c1c2", "#f6d9a0", "#e3eec4", "#a5dfc3"],
        interpolate="rgb",
    )
    shade = alt.when("datum.unsafe").then(alt.value(RED))
    cells = base.mark_rect(cursor="pointer", stroke=GREY, strokeWidth=0.3).encode(
        color=shade.otherwise(alt.Color("total:Q", scale=scale, legend=None))
    )
    labels = base.mark_text(color="#1b2130", fontSize=11, cursor="pointer", aria=False)
    return alt.LayerChart(layer=[_clickable(cells), labels.encode(text="mark:N")])


@built_once
def percentiles(unit: str) -> alt.Chart:
    """Rows: step, run, percentile, value."""
    return _clickable(
        alt.Chart(_ROWS)
        .mark_point(filled=True, size=90, opacity=0.9, cursor="pointer")
        .encode(
            _runs_axis(),
            alt.Y("value:Q", title=unit),
            alt.Color("percentile:N", legend=_legend()),
            alt.Shape("percentile:N", legend=_legend()),
            tooltip=["run:N", "percentile:N", alt.Tooltip("value:Q", title=unit, format=",.4~r")],
        )
    )


@built_once
def score_against_cost() -> alt.Chart:
    """Rows: version, score, cost, runs."""
    return _clickable(
        alt.Chart(_ROWS)
        .mark_circle(size=220, opacity=0.9, cursor="pointer")
        .encode(
            alt.X("cost:Q", title="Mean cost of a response (USD)", axis=alt.Axis(tickCount=6)),
            alt.Y("score:Q", title="Average score", scale=alt.Scale(zero=False, padding=20)),
            alt.Color("version:N", legend=alt.Legend(title=None, labelLimit=320)),
            tooltip=["version:N", "score:Q", alt.Tooltip("cost:Q", format="$.3~r"), "runs:Q"],
        )
    )


@built_once
def keywords(colour: str) -> alt.Chart:
    """Rows: keyword, results."""
    return _clickable(
        alt.Chart(_ROWS)
        .mark_bar(color=colour, size=16, cursor="pointer")
        .encode(
            alt.X("results:Q", title="Results", axis=_counting_axis()),
            _names_axis("keyword"),
            tooltip=["keyword:N", "results:Q"],
        )
    )


@built_once
def shifts() -> alt.LayerChart:
    """Rows: name, cases, difference, low, high, trend."""
    base = alt.Chart(_ROWS).encode(_names_axis("name"))
    trends = ["Worse", "Not detected", "Better"]
    colours = alt.Scale(domain=trends, range=[RED, GREY, GREEN])
    colour = alt.Color("trend:N", scale=colours, legend=_legend())
    title = "Candidate minus baseline, with its 95% interval"
    zero = alt.Chart(alt.sequence(0, 1, as_="zero")).mark_rule(color=GREY, strokeDash=[5, 4])
    bars = base.mark_rule(strokeWidth=2).encode(alt.X("low:Q", title=title), alt.X2("high"), colour)
    figures = [alt.Tooltip(f"{name}:Q", format=".2~f") for name in ("difference", "low", "high")]
    points = base.mark_circle(size=110, opacity=1).encode(
        alt.X("difference:Q", title=title, scale=alt.Scale(padding=12)),
        colour,
        tooltip=["name:N", "cases:Q", *figures],
    )
    return alt.LayerChart(layer=[zero.encode(alt.X("zero:Q", title=title)), bars, points])
