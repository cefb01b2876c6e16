"""Home, signed in: the latest decision, then how the runs have gone."""

import streamlit as st

from evalgate_core.analysis import charts
from evalgate_core.analysis.metrics import Overview, overview_of_runs, overview_of_sums, percent
from evalgate_core.demo.story import has_demo, load_demo, remove_demo
from evalgate_core.domain.runs import DECISION_WORDS, RunSummary
from evalgate_core.store import cases, explore
from evalgate_core.store.explore import Filters, Runs
from evalgate_core.store.runs import get_summary
from evalgate_core.store.session import Session
from evalgate_core.wording import count, score
from evalgate_ui import url
from evalgate_ui.evidence import insights
from evalgate_ui.evidence.charting import breakdown, chart
from evalgate_ui.evidence.filters import carried, clear_button, filter_bar
from evalgate_ui.evidence.runs import steps
from evalgate_ui.evidence.verdict import verdict_panel
from evalgate_ui.links import link
from evalgate_ui.session import current_session
from evalgate_ui.states import empty_state, flash, page_header
from evalgate_ui.times import format_time


def dashboard(session: Session) -> None:
    actions = page_header("Dashboard", "Is the latest change safe to release?")
    choices, active = explore.filter_choices(session), cases.count_cases(session).active
    if has_demo(session):
        with actions.popover("Remove demo data", type="tertiary"):
            st.write(
                "The demo’s cases, prompts and runs are deleted, with any responses that you "
                "pasted for them on Run. Your own saved runs stay."
            )
            st.button("Remove it", type="primary", on_click=_remove_demo, args=(session,))
    if not choices.prompts:
        _first_steps(session, active)
        return
    with actions:
        link("Run", "New run")

    latest = st.container()
    filters = filter_bar(choices)
    runs = explore.find_runs(session, filters)
    if not runs.newest:
        with empty_state("No runs match", "No run has this prompt, model and date."):
            clear_button()
        return
    with latest:
        # A spec that was saved only to be labelled says nothing about a release.
        gated = (run for run in runs.newest if run.source != "spec_agent" or run.tally.cases > 1)
        _latest(get_summary(session, next(gated, runs.newest[0]).id), filters)
    _views(runs, filters, active)


@st.fragment
def _views(runs: Runs, filters: Filters, active: int) -> None:
    """A fragment, so that opening a tab does not draw the decision and the filters again."""
    session = current_session()
    view, panel = url.tab(["Overview", *insights.VIEWS])
    with panel:
        if view in insights.VIEWS:
            insights.VIEWS[view](session, runs, filters)
        else:
            _overview(session, runs, filters, active)


def _first_steps(session: Session, active: int) -> None:
    advice = "Load a worked example, or write a few test cases and a prompt and run them."
    if active:
        advice = f"You have {count(active, 'active case')}. Run them to get a first decision."
    with empty_state("No runs yet", advice, ":material/rocket_launch:"):
        if st.button("Load demo data", type="primary", icon=":material/science:"):
            with st.spinner("Scoring the demo’s runs"):
                load_demo(session)
            flash("Demo data loaded.")
            st.rerun()
        link("Registry", "Add test cases")
        link("Prompts", "Add a prompt")
        link("Run", "Start a run")


def _remove_demo(session: Session) -> None:
    remove_demo(session)
    st.query_params.clear()
    flash("Demo data removed.")


def _latest(run: RunSummary, filters: Filters) -> None:
    which = "matching run" if filters.prompt or filters.model or filters.since else "run"
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption(f"Latest {which}, {format_time(run.created_at)}", width="stretch")
        link("Report", "Open the report", run=run.id)
        link("Compare", "Compare with the baseline", candidate=run.id)
    verdict_panel(run, folded=True)


def _overview(session: Session, runs: Runs, filters: Filters, active: int) -> None:
    shown = runs.window() if filters.narrows_cases else runs.newest
    if not filters.narrows_cases:
        overview = overview_of_runs(shown)
    elif sums := explore.category_sums(session, shown, filters):
        overview = overview_of_sums(sums)
    else:
        with empty_state("No results match", f"Looked in {insights.covering(shown, runs)}."):
            clear_button()
        return
    figures = {
        "Runs": f"{runs.total:,}",
        "Active cases": f"{active:,}",
        "Pass rate": percent(overview.passed / overview.results),
        "Average score": score(overview.average),
        "Safety failures": f"{overview.safety_failures:,}",
    }
    for column, (label, value) in zip(st.columns(len(figures)), figures.items(), strict=True):
        column.metric(label, value, border=True)
    st.caption(
        f"Rates, scores and charts cover {count(overview.results, 'result')} in "
        f"{insights.covering(shown, runs)}. Click a mark to read its results."
    )
    _trend(shown, overview, filters)
    breakdown(overview.mean_scores, overview.by_category, carried())


def _trend(shown: list[RunSummary], overview: Overview, filters: Filters) -> None:
    scored = [run for run in shown if run.id in overview.averages]
    places = steps(scored)
    rows = [
        places[run.id]
        | {"score": float(score(overview.averages[run.id])), "verdict": run.headline}
        | {"status": DECISION_WORDS[run.verdict.decision]}
        for run in scored
    ]
    caption = "A high average is not enough: a forbidden keyword blocks, and a hold needs review."
    if filters.narrows_cases:
        caption = "The average of the matching cases. Each mark shows its whole run’s decision."
    with st.card("Score over time", caption=caption):
        spec = charts.score_over_time(charts.DECISIONS)
        chart("trend", spec, rows, 250, lambda at: carried() | {"run": scored[at].id})
