"""Retrying a saved run's errors, or judging it. Either makes a new run that is linked to it."""

import streamlit as st

from evalgate_core.domain.runs import RunSummary
from evalgate_core.models.access import why_unavailable
from evalgate_core.store.session import Session
from evalgate_core.wording import count


def follow_ups(session: Session, run: RunSummary) -> None:
    """Draws nothing, and imports no client, for an account that cannot call a model."""
    if why_unavailable("judge", session.email):
        return
    from evalgate_core.judge.background import current_task
    from evalgate_ui.live.dialogs import judge_dialog, retry_dialog
    from evalgate_ui.live.monitor import monitor

    task = current_task(session)
    if task and task.job.plan.parent_id == run.id and monitor(session, task):
        return
    with st.container(horizontal=True):
        retry = f"Retry {count(run.tally.errors, 'error')}"
        if run.source == "live" and run.tally.errors and st.button(retry, icon=":material/replay:"):
            retry_dialog(session, run)
        # A spec's judge also reads the interview, which only the Spec Agent has.
        if run.source != "spec_agent" and st.button("Judge this run", icon=":material/balance:"):
            judge_dialog(session, run)
