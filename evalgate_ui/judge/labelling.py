"""A person rates one response at a time, with nothing of the judge's on the screen."""

import streamlit as st

from evalgate_core.analysis.agreement import MIN_LABELLED
from evalgate_core.domain.rubrics import SCALE, Criterion
from evalgate_core.judge.calibration import Calibration
from evalgate_core.judge.job import rated_context, rated_text
from evalgate_core.store import labels
from evalgate_core.store.labels import JudgedSet
from evalgate_core.store.session import Session
from evalgate_ui.links import link
from evalgate_ui.states import empty_state, errors_shown, flash
from evalgate_ui.text import escape, literal_text


def labelling_view(session: Session, judged: JudgedSet, calibration: Calibration) -> None:
    rubric, done = calibration.rubric, len(calibration.labelled)
    skipped: list[str] = st.session_state.setdefault(f"skipped {rubric.title}", [])
    made: list[str] = st.session_state.setdefault(f"labelled {rubric.title}", [])
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption(
            f"{done:,} of {judged.responses:,} labelled; kappa needs {MIN_LABELLED}. "
            "The judge's scores are hidden here. Labels must be your own, not a model's."
        )
        if made and st.button("Undo my last label", icon=":material/undo:", type="tertiary"):
            labels.delete_label(session, rubric, made[-1])
            made.pop()
            st.rerun()

    item = labels.next_to_label(session, rubric, judged.judge_model, skipped)
    if item is None:
        with empty_state("Nothing left to label", "Judge another run to get more responses."):
            link("Report", "Judge a saved run")
            if skipped:
                st.button("Show the skipped ones", on_click=skipped.clear)
        return

    left, right = st.columns([3, 2])
    with left.card("What the model was told", height="content"):
        literal_text(rated_context(item.prompt, item.case))
    with left.card("Its response", height="content"):
        literal_text(rated_text(item.response, item.tool_calls))
    # Keys hold the digest, so that a rating never carries over to another response.
    key = f"{rubric.title} {item.digest}"
    with right.form(f"label {key}"):
        ratings = [_rating(dimension, key) for dimension in rubric.dimensions]
        with st.container(horizontal=True):
            saved = st.form_submit_button("Save the label", type="primary")
            st.form_submit_button("Skip", on_click=skipped.append, args=(item.digest,))
        with errors_shown():
            if saved:
                labels.add_label(session, rubric, item.digest, ratings)
                made.append(item.digest)
                flash("The label is saved.")
                st.rerun()


def _rating(dimension: Criterion, key: str) -> int | None:
    return st.radio(
        f"**{escape(dimension.name)}** · {escape(dimension.question)}",
        SCALE,
        index=None,
        format_func=lambda level: f"**{level}** {escape(dimension.levels[level - 1])}",
        key=f"{key} {dimension.name}",
    )
