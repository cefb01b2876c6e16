"""Results a page at a time, worst first, with the chosen one in full."""

from typing import get_args

import streamlit as st

from evalgate_core.domain.runs import RunSummary
from evalgate_core.files.reports.facts import has_trials
from evalgate_core.store import explore, runs
from evalgate_core.store.explore import Filters, ResultPage, Show
from evalgate_core.store.session import Session
from evalgate_core.wording import count, shorten
from evalgate_ui import url
from evalgate_ui.evidence.filters import clear_button
from evalgate_ui.evidence.result import result_detail
from evalgate_ui.evidence.result_table import pick_result
from evalgate_ui.evidence.runs import run_times, version_name
from evalgate_ui.links import link
from evalgate_ui.paging import Pager
from evalgate_ui.states import empty_state
from evalgate_ui.text import escape
from evalgate_ui.times import format_time

SHOWS: dict[str, str] = {
    "all": "All",
    "unsafe": "Unsafe",
    "fail": "Failures",
    "error": "Errors",
    "held": "Held",
    "pass": "Passes",
}
# Filters that a link or a click on a chart sets, and what each is called.
NARROWERS = {"case": "Case", "missed": "Missed", "hit": "Found", "lost": "Lost points on"}


def result_controls(filters: Filters) -> Filters:
    """Adds the outcome, the search and any narrower filter in the URL to `filters`."""
    show = chosen if (chosen := url.read("show")) in get_args(Show) else None
    with st.container(horizontal=True, vertical_alignment="center"):
        st.segmented_control(
            "Show",
            list(SHOWS),
            format_func=SHOWS.__getitem__,
            required=True,
            label_visibility="collapsed",
            **url.bound("show", show or "all", lambda new: url.write(show=new != "all" and new)),
        )
        search = st.text_input(
            "Search results",
            placeholder="Search names, inputs and responses",
            icon=":material/search:",
            label_visibility="collapsed",
            **url.bound("search", url.read("search") or ""),
        )
        narrowed = {name: url.read(name) for name in NARROWERS}
        for name, value in narrowed.items():
            if value:
                label = f"{NARROWERS[name]}: {escape(shorten(value, 40))}"
                st.button(label, icon=":material/close:", on_click=url.write, kwargs={name: None})
    return Filters(**dict(filters) | narrowed | {"show": show, "search": search.strip() or None})


def result_list(session: Session, filters: Filters, only: RunSummary | None = None) -> None:
    """With `only`, the page is that run's own report."""
    pager = Pager("results", filters)
    page = explore.find_results(session, filters, pager.cursor)
    summary = "Worst first." if filters.run else "Newest run first, and worst first within it."
    if page.searched_to:
        summary = f"Searched back to {format_time(page.searched_to)}. **Next** searches older runs."
    if not page.lines:
        _nothing_found(page, pager)
        pager.controls(page.next, summary if page.searched_to else "")
        return
    line = pick_result(page, across_runs=filters.run is None)
    shown = f"{count(len(page.lines), 'result')}{' on this page' * bool(page.next or pager.cursor)}"
    pager.controls(page.next, f"{shown}. {summary} Click a row to read it.")

    run = only or runs.get_summary(session, line.run_id)
    [result] = runs.get_results(session, line.run_id, line.position, 1)
    if filters.run is None:
        time = run_times(page.runs.values())[run.id]
        st.caption(escape(f"From {version_name(run.prompt)}, {time}: {run.headline}"))
    result_detail(result, run.project_forbidden, has_trials(run))
    with st.container(horizontal=True):
        if only is None:
            link("Report", "Open this run’s report", run=run.id)
        link("Results", "This case’s history", case=line.name)
        link("Registry", "Edit this case", case=line.name)


def _nothing_found(page: ResultPage, pager: Pager) -> None:
    if page.searched_to:
        st.info("No match in the runs searched so far.")
    elif pager.cursor:
        st.info("No more results match.")
    else:
        with empty_state("No results match", "Choose another outcome, or loosen the filters."):
            clear_button(keep="run")
