"""What to ask before a saved run is retried or judged."""

import streamlit as st

from evalgate_core.domain.parameters import Parameters
from evalgate_core.domain.runs import RunSummary
from evalgate_core.judge import background
from evalgate_core.store.runs import get_run
from evalgate_core.store.session import Session
from evalgate_ui.live import fields
from evalgate_ui.live.monitor import watch
from evalgate_ui.states import errors_shown


@st.dialog("Retry the errors", width="medium")
def retry_dialog(session: Session, run: RunSummary) -> None:
    judge = run.judge.model if run.judge else None
    judged = ", and their answers judged" if judge else ""
    st.caption(f"Only the error results are called again{judged}. The result is a new, linked run.")
    with errors_shown():
        before = run.called_with[-1] if run.called_with else Parameters()
        usual = fields.usual_cap(session, run.prompt.model, judge)
        with st.container(horizontal=True):
            parameters = fields.parameter_fields(before, key=f"retry_{run.id}")
        with st.container(horizontal=True):
            workers = fields.workers_field()
            cap = fields.cap_field(usual, key="retry_cap")
        if st.button("Call the model", type="primary"):
            whole = get_run(session, run.id)
            watch(background.retry_errors(session, whole, parameters, workers, cap))


@st.dialog("Judge this run", width="medium")
def judge_dialog(session: Session, run: RunSummary) -> None:
    st.caption(
        "Each response with a rubric is rated three times. The judge can hold the run, and never "
        "changes its five scores. The result is a new, linked run."
    )
    with errors_shown():
        rubric = run.judge.rubric if run.judge else None
        if not (judge := fields.judge_fields(session, run.prompt.model, rubric)):
            return
        with st.container(horizontal=True):
            workers = fields.workers_field()
            cap = fields.cap_field(fields.usual_cap(session, None, judge.model), key="judge_cap")
        if st.button("Start judging", type="primary"):
            task = background.judge_run(
                session,
                get_run(session, run.id),
                judge.model,
                judge.rubric,
                allow_same_family=judge.allow_same_family,
                workers=workers,
                cap_usd=cap,
            )
            watch(task)
