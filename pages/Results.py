"""Results of one run or across runs, with filters, search and views that look across them."""

import streamlit as st

from evalgate_core.store import explore
from evalgate_ui import url
from evalgate_ui.evidence import insights
from evalgate_ui.evidence.filters import clear_button, filter_bar
from evalgate_ui.evidence.result_list import result_controls, result_list
from evalgate_ui.evidence.runs import named_run, no_runs_yet, run_picker
from evalgate_ui.links import link
from evalgate_ui.session import current_session
from evalgate_ui.states import empty_state, page_header

session = current_session()
actions = page_header("Results", "Every response, its five scores, and the reason for each.")
choices = explore.filter_choices(session)
if not choices.prompts:
    no_runs_yet("Results appear here once responses have been evaluated.")
    st.stop()

chosen = named_run(session, "run")
picker = st.container()
filters = filter_bar(choices)
runs = explore.find_runs(session, filters)
with picker:
    run_picker("Run", "run", runs.newest, chosen, index=None, placeholder="All runs")
if chosen:
    filters = filters.model_copy(update={"run": chosen.id})
    runs = explore.find_runs(session, filters)
    with actions:
        link("Report", "Open the report", run=chosen.id)
        if chosen.source != "spec_agent":
            link("Run", "Run again", again=chosen.id)
if not runs.newest:
    with empty_state("No runs match", "No run has this prompt, model and date."):
        clear_button()
    st.stop()

view, panel = url.tab(["Rows", *insights.VIEWS])
with panel:
    if view in insights.VIEWS:
        insights.VIEWS[view](session, runs, filters)
    else:
        filters = result_controls(filters)
        if filters.case:
            insights.case_history(session, runs, filters.case)
        result_list(session, filters)
