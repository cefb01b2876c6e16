"""Is the candidate worse than the baseline, where, and how sure is that?"""

import streamlit as st

from evalgate_core.store import explore
from evalgate_core.store.runs import get_summary
from evalgate_ui import url
from evalgate_ui.evidence import comparison as parts
from evalgate_ui.evidence.comparison_file import download_button
from evalgate_ui.evidence.runs import named_run, no_runs_yet
from evalgate_ui.links import link
from evalgate_ui.session import current_session
from evalgate_ui.states import empty_state, errors_shown, page_header

session = current_session()
actions = page_header(
    "Compare", "Is the candidate worse than the baseline, where, and how sure is that?"
)
candidate, baseline = named_run(session, "candidate"), named_run(session, "baseline")
newest = explore.find_runs(session).newest
if not newest:
    no_runs_yet("A comparison needs two runs of the same cases.")
    st.stop()
candidate = candidate or get_summary(session, newest[0].id)
if baseline is None and (default := explore.default_baseline(session, candidate.id)):
    baseline = get_summary(session, default)

parts.pickers(newest, baseline, candidate)
if baseline is None:
    kind = "simulated" if candidate.simulated else "real"
    advice = f"This is the only {kind} run, and simulated and real runs are never paired."
    with empty_state("Nothing to compare it with", advice):
        link("Run", "Run the same cases again", again=candidate.id)
    st.stop()
if baseline.id == candidate.id:
    st.info("The baseline and the candidate are the same run. Choose another for one of them.")
    st.stop()

comparison = None
with errors_shown():
    comparison = parts.comparison_of(session, baseline, candidate)
if comparison is None:
    st.stop()

with actions:
    download_button(comparison, baseline, candidate)
parts.findings_panel(comparison)
parts.statistics(comparison)
views = ["Got worse", "Got better", "By dimension and category", "Prompts", "Left out"]
if not comparison.paired:
    views = ["Got worse"] * bool(comparison.new_safety_failures) + ["Left out", "Prompts"]
view, panel = url.tab(views)
with panel:
    if view == "Got worse":
        unpaired = [case for case in comparison.new_safety_failures if case.baseline is None]
        parts.changed_cases(session, unpaired + comparison.worse, baseline, candidate, "worse")
    elif view == "Got better":
        parts.changed_cases(session, comparison.better, baseline, candidate, "better")
    elif view == "By dimension and category":
        parts.shifts(comparison)
    elif view == "Prompts":
        parts.prompts(baseline.prompt, candidate.prompt)
    else:
        parts.left_out(comparison)
url.pin(baseline=baseline.id, candidate=candidate.id)
