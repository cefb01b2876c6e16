"""A saved run: followed while it moves, answered while it waits, continued after it stops."""

from pathlib import Path
from uuid import UUID

import streamlit as st

from evalgate_core.spec_agent import background, narration, saved
from evalgate_core.spec_agent.background import Job
from evalgate_core.spec_agent.golden import golden_cases
from evalgate_core.spec_agent.scorecard import RUBRIC
from evalgate_core.spec_agent.starting import MAX_TURN_LENGTH, answered, connect, cut_short
from evalgate_core.spec_agent.trace import Trace
from evalgate_core.store.session import Session
from evalgate_core.store.specs import delete_spec
from evalgate_ui.links import go_to
from evalgate_ui.spec.run_view import run_view
from evalgate_ui.states import errors_shown, flash, show_error
from evalgate_ui.text import escape

POLL_SECONDS = 0.7
_UNSENT = Path(__file__).with_name("unsent.js").read_text(encoding="utf-8")


def saved_run(session: Session, trace_id: UUID) -> None:
    job = background.job_for(session, trace_id)
    if job and job.is_alive():
        _following(job)
        return
    stored = saved.load_trace(session, trace_id)
    _actions(session, stored)
    if not (stored.delivered or stored.waits_for_person):
        _stopped(session, stored, job.problem if job else None)
    run_view(background.with_unsaved_steps(session, stored), is_moving=False)
    if stored.waits_for_person:
        _answer_box(session, stored)


def _following(job: Job) -> None:
    trace, is_stopping = job.trace, job.stopping.is_set()
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption(escape(narration.cast(trace.setup)), width="stretch")
        label = "Stopping after this step" if is_stopping else "Stop"
        st.button(label, icon=":material/stop:", disabled=is_stopping, on_click=job.stopping.set)
    run_view(trace, is_moving=True)
    _watch(job, len(trace.steps))


@st.fragment(run_every=POLL_SECONDS)
def _watch(job: Job, steps_drawn: int) -> None:
    if not job.is_alive() or len(job.trace.steps) != steps_drawn:
        st.rerun()


def _actions(session: Session, trace: Trace) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption(escape(narration.cast(trace.setup)), width="stretch")
        hint = "Saves the delivered spec as a run of one case, which a person can then label."
        case = golden_cases().get(trace.case or "")
        has_rubric = not (case and case.good_outcome)
        if trace.delivered and has_rubric and st.button("Label on the Judge page", help=hint):
            saved.save_gate_run(session, [trace])
            go_to("Judge", view="Label", rubric=RUBRIC)
        with st.popover("Delete", icon=":material/delete:"):
            st.write("Delete this run, with its interview and every revision?")
            if st.button("Delete for good", type="primary"):
                delete_spec(session, trace.id)
                flash("Deleted the spec run.")
                go_to("Spec Agent")


def _stopped(session: Session, trace: Trace, problem: str | None) -> None:
    if cause := problem or (trace.failure and narration.failure_sentence(trace.failure)):
        show_error(f"{cause}\nWhat was done is kept.")
    else:
        st.info("This run has stopped part-way. What was done is kept.")
    if st.button("Continue", icon=":material/play_arrow:", type="primary"):
        with errors_shown():
            background.start(session, connect(trace.setup, session.email), trace)
            st.rerun()


def _answer_box(session: Session, trace: Trace) -> None:
    question = f"{trace.id}_{len(trace.steps)}"
    with st.container(key="spec_answer"):
        text = st.chat_input("Your answer", key=f"spec_{question}", max_chars=MAX_TURN_LENGTH)
    has_said_enough = st.button("That is enough: write the spec", key="spec_enough")
    with st.container(key="unseen_spec_unsent"):
        st.components.v2.component("spec_unsent", js=_UNSENT)(data=f"evalgate.answer.{question}")
    if text or has_said_enough:
        with errors_shown():
            longer = answered(trace, text) if text else cut_short(trace)
            # Saved before the endpoint is asked for anything, so that its failure loses nothing.
            saved.save_trace(session, longer, after=trace)
            background.start(session, connect(trace.setup, session.email), longer)
            st.rerun()
        if text:
            st.code(text, language=None, wrap_lines=True)
            st.button("Show the run as it is saved")
