"""From an idea to a PRD, stories and a prototype, which the agent grades and repairs."""

from uuid import UUID

import streamlit as st

from evalgate_ui import url
from evalgate_ui.links import link
from evalgate_ui.session import current_session
from evalgate_ui.spec.benchmark import latest_benchmark
from evalgate_ui.spec.live import saved_run
from evalgate_ui.spec.new_spec import new_spec, saved_specs
from evalgate_ui.spec.replay import replay
from evalgate_ui.states import page_header, show_error

session = current_session()
actions = page_header(
    "Spec Agent", "From an idea to a PRD, stories and a prototype, graded and repaired."
)

if address := url.read("run"):
    with actions:
        link("Spec Agent", "All specs")
    try:
        trace_id = UUID(address)
    except ValueError:
        show_error("This address does not name a spec run.")
        st.stop()
    saved_run(session, trace_id)
    st.stop()

view, tab = url.tab(["Specs", "Replay", "Benchmark"])
with tab:
    if view == "Replay":
        replay()
    elif view == "Benchmark":
        latest_benchmark(session)
    else:
        new_spec(session)
        saved_specs(session)
