"""A job on its way: its progress while it runs, and the choices once it has stopped."""

import streamlit as st

from evalgate_core.judge import background
from evalgate_core.judge.task import Task
from evalgate_core.store.live import CLAIM_SECONDS
from evalgate_core.store.session import Session
from evalgate_core.wording import count, dollars
from evalgate_ui.links import go_to, link
from evalgate_ui.live.fields import cap_field
from evalgate_ui.states import errors_shown, flash
from evalgate_ui.text import escape

_WATCHED = "live_watched"


def watch(task: Task) -> None:
    """This tab will open the task's report once it is saved."""
    st.session_state[_WATCHED] = task.job.plan.id
    st.rerun()


def monitor(session: Session, task: Task | None) -> bool:
    """Returns whether the task is unfinished, in which case no other can start."""
    if task is None:
        return False
    plan = task.job.plan
    if task.saved:
        if st.session_state.pop(_WATCHED, None) == plan.id:
            background.dismiss(session, task)
            flash("The run is saved.")
            go_to("Report", run=plan.id)
        link("Report", "Your last run with a model has finished: open its report", run=plan.id)
        return False
    st.session_state[_WATCHED] = plan.id
    with st.card(escape(plan.prompt.title), caption=escape(plan.prompt.model) or None):
        if task.running:
            _progress(session, task)
        elif task.elsewhere:
            _elsewhere(session, task)
        else:
            _stopped(session, task)
    return True


@st.fragment(run_every=0.5)
def _progress(session: Session, task: Task) -> None:
    if not task.running:
        st.rerun()
    job = task.job
    cap = "" if job.plan.cap_usd is None else f" (cap {dollars(job.plan.cap_usd)})"
    st.progress(min(1, job.done / (job.total or 1)), escape(job.progress + cap))
    _cancel_row(session, task, stopping=job.caller.halted is not None)


@st.fragment(run_every=2)
def _elsewhere(session: Session, task: Task) -> None:
    with errors_shown():
        if background.current_task(session) is not task or not task.elsewhere:
            st.rerun()
        st.info(
            "This is running elsewhere, in another app process. If that process has crashed, "
            f"Resume will appear here in about {CLAIM_SECONDS} seconds.",
            icon=":material/sync:",
        )
        _cancel_row(session, task, stopping=task.elsewhere.cancelling)


def _cancel_row(session: Session, task: Task, *, stopping: bool) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        if st.button("Cancel", icon=":material/stop_circle:", disabled=stopping):
            background.cancel(session, task)
            stopping = True
        st.caption(
            "Stopping. The calls in flight are paid for, so their answers are awaited."
            if stopping
            else "You can leave or refresh this page. Each answer is kept as it arrives."
        )


def _stopped(session: Session, task: Task) -> None:
    job = task.job
    uncalled, unjudged = len(job.unanswered), len(job.unjudged)
    state = f"{len(job.attempts) - uncalled:,} of {count(len(job.attempts), 'response')} are kept"
    state += f", and {unjudged:,} of them await the judge." if unjudged else "."
    if job.caller.unpriced and job.plan.cap_usd is not None:
        state += " Empty the cap to go on without one."
    st.warning(f"{escape(task.message)} {state}", icon=":material/pause_circle:")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        with st.container(width=200):
            cap = cap_field(job.plan.cap_usd, key=f"resume_cap_{job.plan.id}")
        resume = st.button("Resume", type="primary", icon=":material/play_arrow:")
        save = st.button("Save as it is")
        with st.popover("Discard"):
            st.write("The answers kept so far will be deleted.")
            discard = st.button("Discard the answers", icon=":material/delete:")
    st.caption(
        "Resuming calls only for what is missing, under a fresh cap. Saved as it is, a case "
        "that was not called is an error result, and one that was not judged holds the run."
    )
    with errors_shown():
        if resume:
            background.resume(session, task, cap)
        if save:
            background.save_as_it_is(session, task)
        if discard:
            background.discard(session, task)
        if resume or save or discard:
            st.rerun()
