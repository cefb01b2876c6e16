"""The run for a reader with no account: one file, with no script and nothing to fetch."""

import json
from base64 import b64encode
from collections.abc import Iterator

import vl_convert

from evalgate_core.analysis import charts
from evalgate_core.analysis.chart_rows import category_rows, dimension_rows
from evalgate_core.analysis.triage import why, worst_first
from evalgate_core.domain.runs import Run
from evalgate_core.files.reports.fragments import templates

# Past this many results, one with nothing against it gets a line in a table, so that the file
# still opens and prints.
DETAILED = 300
_LOOK = {
    "width": 400,
    "height": 150,
    "background": "transparent",
    "config": {"font": "sans-serif", "view": {"stroke": None}, "axis": {"domain": False}},
}


def pieces(run: Run) -> Iterator[bytes]:
    detailed, brief = [], []
    for place, result in enumerate(worst_first(run.results)):
        if place < DETAILED or result.concerns or why(result):
            detailed.append(result)
        else:
            brief.append(result)
    page = templates().get_template("report.html")
    stream = page.stream(
        run=run,
        tools=json.dumps(run.prompt.tools, indent=2, ensure_ascii=False),
        detailed=detailed,
        brief=brief,
        dimensions=_picture(charts.dimensions(), dimension_rows(run.tally.mean_scores)),
        categories=_picture(charts.categories(), category_rows(run.tally.by_category)),
    )
    stream.enable_buffering(100)
    return (piece.encode() for piece in stream)


def _picture(spec: charts.Spec, rows: list[charts.Row]) -> str:
    svg = vl_convert.vegalite_to_svg(charts.with_rows(spec, rows) | _LOOK)
    return f"data:image/svg+xml;base64,{b64encode(svg.encode()).decode()}"
