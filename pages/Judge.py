"""How far a judge can be trusted, the labels that tell, and the rubrics that both use."""

import streamlit as st

from evalgate_core.judge import library
from evalgate_core.judge.calibration import calibrate
from evalgate_core.models.access import why_unavailable
from evalgate_core.store.labels import list_judged
from evalgate_ui.judge.calibration import calibration_view, choose_judged
from evalgate_ui.judge.labelling import labelling_view
from evalgate_ui.judge.rubrics import rubrics_view
from evalgate_ui.links import link
from evalgate_ui.session import current_session
from evalgate_ui.states import empty_state, page_header

VIEWS = ["Calibration", "Label", "Rubrics"]

session = current_session()
page_header("Judge", "A model rates what keywords cannot. Your labels tell how far to trust it.")
rubrics = library.all_versions(session)
view = st.segmented_control(
    "View",
    VIEWS,
    default=VIEWS[0],
    required=True,
    key="view",
    bind="query-params",
    label_visibility="collapsed",
)

if view == "Rubrics":
    rubrics_view(session, rubrics)
    st.stop()

chosen = choose_judged(list_judged(session), rubrics)
if chosen is None:
    advice = why_unavailable("judge", session.email) or (
        "Choose a judge when you call a model on Run, or judge a saved run from its report."
    )
    with empty_state("No run has been judged yet", advice, icon=":material/balance:"):
        link("Run", "Make a judged run", source="live")
        link("Report", "Judge a saved run")
        link("Judge", "See the rubrics", view="Rubrics")
    st.stop()

judged, rubric = chosen
calibration = calibrate(session, rubric, judged.judge_model)
if view == "Label":
    labelling_view(session, judged, calibration)
else:
    calibration_view(session, judged, calibration)
