"""The form that starts a run, and the list of those saved."""

import streamlit as st

from evalgate_core.errors import EvalGateError, InputError
from evalgate_core.spec_agent import background, saved
from evalgate_core.spec_agent.starting import MAX_TURN_LENGTH, connect, new_trace
from evalgate_core.spec_agent.trace import MAX_QUESTIONS, MAX_REVISIONS, Setup
from evalgate_core.store.session import Session
from evalgate_core.store.specs import SpecStatus, list_specs
from evalgate_ui.links import go_to, link
from evalgate_ui.live.fields import served
from evalgate_ui.paging import Pager
from evalgate_ui.states import empty_state, errors_shown
from evalgate_ui.text import escape
from evalgate_ui.times import format_time

_ME = "I will"
_STATUS: dict[SpecStatus, str] = {
    "running": ":blue-badge[:material/pending: Unfinished]",
    "waiting": ":orange-badge[:material/chat: Waiting for your answer]",
    "failed": ":red-badge[:material/error: Failed]",
    "delivered": ":gray-badge[:material/check: Delivered]",
}


def new_spec(session: Session) -> None:
    try:
        writers, judges = [*served("model", session.email)], [*served("judge", session.email)]
    except EvalGateError as error:
        with empty_state("No model to write with", str(error), ":material/account_tree:"):
            link("Spec Agent", "Watch a recorded run", view="Replay")
        return
    with st.form("spec_new"):
        idea = st.text_area(
            "Your product idea",
            placeholder="A waitlist that walk-in guests join from their own phone.",
            max_chars=MAX_TURN_LENGTH,
        )
        first, second, third = st.columns(3)
        writer = first.selectbox("Writer", writers, index=None)
        judge = second.selectbox("Judge", judges, index=None, placeholder="Of another family")
        user = third.selectbox("Who answers the interview", [_ME, *writers])
        with st.expander("Limits"):
            questions = st.number_input("Questions at most", 0, MAX_QUESTIONS, 3)
            revisions = st.number_input("Revisions at most", 0, MAX_REVISIONS, 1)
            allowed = st.checkbox("Accept a judge of the writer's family, or of an unknown one")
        if st.form_submit_button("Start", type="primary", icon=":material/play_arrow:"):
            with errors_shown():
                if not (writer and judge):
                    raise InputError("Choose a writer and a judge.")
                setup = Setup(
                    writer_model=writer,
                    judge_model=judge,
                    user_model=None if user == _ME else user,
                    max_questions=questions,
                    max_revisions=revisions,
                    allow_same_family=allowed,
                )
                _start(session, idea, setup)


def saved_specs(session: Session) -> None:
    pager = Pager("specs")
    page = list_specs(session, after=pager.cursor)
    if not page.items and pager.number == 1:
        return
    with st.card("Your specs"):
        for spec in page.items:
            title, status, time = st.columns([5, 2, 2], vertical_alignment="center")
            with title:
                link("Spec Agent", escape(spec.title), run=spec.id)
            status.markdown(_STATUS[spec.status])
            time.caption(format_time(spec.created_at))
        pager.controls(page.next)


def _start(session: Session, idea: str, setup: Setup) -> None:
    trace = new_trace(idea, setup)
    agent = connect(setup, session.email)
    saved.save_trace(session, trace)
    background.start(session, agent, trace)
    go_to("Spec Agent", run=trace.id)
