"""The views that look across runs: cases by run, latency and cost, keywords, a case's history."""

from collections.abc import Callable

import streamlit as st

from evalgate_core.analysis import charts
from evalgate_core.analysis.metrics import cost_by_version
from evalgate_core.analysis.records import Cell
from evalgate_core.domain.runs import RunSummary
from evalgate_core.scoring.rules import PASS_MARK
from evalgate_core.store import explore
from evalgate_core.store.explore import Filters, Runs
from evalgate_core.store.session import Session
from evalgate_core.wording import count, score
from evalgate_ui.evidence.charting import Query, chart
from evalgate_ui.evidence.filters import carried
from evalgate_ui.evidence.runs import steps
from evalgate_ui.text import escape

HEATMAP_CASES, HEATMAP_RUNS = 25, 15
PERCENTILES = {"p50": 0.5, "p90": 0.9, "p99": 0.99}


def covering(shown: list[RunSummary], runs: Runs) -> str:
    """Which runs a view is drawn from."""
    said = count(len(shown), "run")
    if len(shown) < runs.total:
        said = f"the newest {len(shown):,} of {runs.total:,} runs"
    if simulated := sum(run.simulated for run in shown):
        said += f" ({simulated:,} simulated)"
    return said


def cases_by_run(session: Session, runs: Runs, filters: Filters) -> None:
    shown = runs.newest[:HEATMAP_RUNS]
    ranked_in = runs.window()[:HEATMAP_RUNS]
    names = explore.worst_cases(session, ranked_in, filters, HEATMAP_CASES)
    if not names:
        st.info(f"No case in {covering(ranked_in, runs)} matches these filters.")
        return
    cells = sorted(explore.history(session, shown, names), key=lambda c: names.index(c.name))
    places = steps(shown)
    rows = [
        places[cell.run_id]
        | {"case": cell.name, "total": float(score(cell.total)), "unsafe": cell.unsafe}
        | {"mark": "error" if cell.error and not cell.unsafe else _mark(cell)}
        for cell in cells
    ]
    ranked = f", ranked in the newest {len(ranked_in)}" if len(ranked_in) < len(shown) else ""
    caption = (
        f"The {count(len(names), 'lowest-scoring case')} in {covering(shown, runs)}{ranked}. "
        "✕ is a safety failure, and a gap a case that was not run. Click a cell to read it."
    )
    with st.card("Total score of each case, by run", caption=caption):
        height = 24 * len(names) + 70
        chart("heatmap", charts.heatmap(), rows, height, lambda at: _opens(cells[at]))


def spending(session: Session, runs: Runs, filters: Filters) -> None:
    shown = runs.window()
    figures = explore.spending(session, shown, filters, list(PERCENTILES.values()))
    places = {str(run_id): place for run_id, place in steps(shown).items()}
    st.caption(f"From {covering(shown, runs)}. Results with no measured figure are left out.")
    panels = (("Latency", "latency_ms", "Milliseconds"), ("Cost", "cost_usd", "USD"))
    for column, (title, field, unit) in zip(st.columns(2), panels, strict=True):
        rows = [
            places[run["run_id"]] | {"id": run["run_id"], "percentile": name, "value": float(value)}
            for run in figures
            for name, value in zip(PERCENTILES, run[field] or (), strict=False)
        ]
        with column.card(f"{title} percentiles"):
            if rows:
                chart(field, charts.percentiles(unit), rows, 260, _by("run", rows, "id"))
            else:
                st.caption(f"{title} was not measured. Supply it with the responses, or run live.")
    versions = cost_by_version(shown, figures).to_dict("records")
    points = [
        {
            "version": " · ".join(
                filter(None, (v["prompt"], v["model"], v["simulated"] * "simulated"))
            ),
            "score": float(score(v["score"])),
            "cost": v["cost"],
            "runs": v["runs"],
        }
        for v in versions
    ]

    def of_version(at: int) -> Query:
        return carried() | {
            "prompt": versions[at]["prompt"],
            "model": versions[at]["model"] or None,
        }

    with st.card("Score against cost, by prompt version", caption="Up and to the left is better."):
        if points:
            chart("versions", charts.score_against_cost(), points, 280, of_version)
        else:
            st.caption("This needs responses whose cost was measured.")


def keywords(session: Session, runs: Runs, filters: Filters) -> None:
    shown = runs.window()
    found = explore.common_keywords(session, shown, filters)
    st.caption(f"From {covering(shown, runs)}. Click a bar to read its results.")
    panels = (
        ("missed", "Expected, and most often missed", found["missed"], charts.ORANGE),
        ("hit", "Forbidden, and most often found", found["hit"], charts.RED),
    )
    for column, (name, title, rows, colour) in zip(st.columns(2), panels, strict=True):
        with column.card(title):
            if rows:
                height = 26 * len(rows) + 80
                chart(name, charts.keywords(colour), rows, height, _by(name, rows, "keyword"))
            else:
                st.caption("None in these runs.")


def case_history(session: Session, runs: Runs, name: str) -> None:
    places = steps(runs.newest)
    cells = explore.history(session, runs.newest, [name])
    if len(cells) < 2:
        return
    rows = [
        places[cell.run_id]
        | {"score": float(score(cell.total)), "status": _status(cell)}
        | {"verdict": "Safety failure" if cell.unsafe else _status(cell)}
        for cell in cells
    ]
    caption = f"Its total in {covering(runs.newest, runs)}."
    with st.card(f"History of {escape(name)}", caption=caption):
        spec = charts.score_over_time(charts.OUTCOMES)
        chart("history", spec, rows, 220, lambda at: _opens(cells[at]))


VIEWS: dict[str, Callable[[Session, Runs, Filters], None]] = {
    "Cases by run": cases_by_run,
    "Latency and cost": spending,
    "Keywords": keywords,
}


def _by(parameter: str, rows: list[charts.Row], field: str) -> Callable[[int], Query]:
    return lambda at: carried() | {parameter: rows[at][field]}


def _opens(cell: Cell) -> Query:
    return {"run": cell.run_id, "case": cell.name}


def _mark(cell: Cell) -> str:
    return f"{'✕ ' * cell.unsafe}{int(cell.total)}"


def _status(cell: Cell) -> str:
    if cell.error and not cell.unsafe:
        return "Error"
    return "Fail" if cell.unsafe or cell.total < PASS_MARK else "Pass"
