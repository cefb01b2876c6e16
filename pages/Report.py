"""One run: the decision, why, and the evidence."""

import streamlit as st

from evalgate_core.store import explore
from evalgate_core.store.explore import Filters
from evalgate_core.store.runs import get_summary
from evalgate_ui import url
from evalgate_ui.evidence.charting import breakdown
from evalgate_ui.evidence.result_list import result_controls, result_list
from evalgate_ui.evidence.run_actions import run_actions
from evalgate_ui.evidence.runs import named_run, no_runs_yet, run_picker
from evalgate_ui.evidence.verdict import verdict_panel
from evalgate_ui.links import link
from evalgate_ui.live.follow_ups import follow_ups
from evalgate_ui.session import current_session
from evalgate_ui.states import page_header
from evalgate_ui.text import escape, literal_text

session = current_session()
actions = page_header("Report", "The decision on one run, and the evidence for it.")
run = named_run(session, "run")
newest = explore.find_runs(session).newest
if not newest:
    no_runs_yet("Each run gets a report with its own address.")
    st.stop()
run = run or get_summary(session, newest[0].id)

with actions:
    run_actions(session, run)
run_picker("Run", "run", newest, run, label_visibility="collapsed")
verdict_panel(run)
if run.parent_id:
    link("Report", "This run follows from an earlier one: open it", run=run.parent_id)
follow_ups(session, run)
breakdown(run.tally.mean_scores, run.tally.by_category, {"run": run.id})

with st.card(f"The prompt: {escape(run.prompt.title)}", caption=escape(run.prompt.model) or None):
    if run.prompt.text:
        literal_text(run.prompt.text)
    else:
        st.caption("No prompt text was recorded with this run.")
    if run.prompt.tools:
        st.json(list(run.prompt.tools), expanded=False)
    if run.project_forbidden:
        st.caption(f"Forbidden in every case: {escape(', '.join(run.project_forbidden))}")

st.subheader("Results, worst first", anchor=False)
result_list(session, result_controls(Filters(run=run.id)), only=run)
url.pin(run=run.id)
