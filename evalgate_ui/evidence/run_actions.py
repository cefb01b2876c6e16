"""What can be done with a saved run: send it, repeat it, compare it, delete it."""

from functools import partial
from io import BytesIO

import streamlit as st

from evalgate_core.domain.runs import RunSummary
from evalgate_core.files.reports.formats import FILE_KINDS, ReportFormat, write_report
from evalgate_core.store import runs
from evalgate_core.store.session import Session
from evalgate_core.wording import count
from evalgate_ui.links import go_to, link
from evalgate_ui.states import errors_shown, flash


def run_actions(session: Session, run: RunSummary) -> None:
    if run.source != "spec_agent":
        link("Run", "Run again", again=run.id)
    link("Compare", "Compare", candidate=run.id)
    with st.popover("Export", icon=":material/download:"):
        for report_format, kind in FILE_KINDS.items():
            st.download_button(
                kind.title,
                partial(_report, session, run, report_format),
                f"evalgate-{run.created_at:%Y-%m-%d}-{run.id.hex[:8]}{kind.suffix}",
                kind.mime,
                on_click="ignore",
                type="tertiary",
            )
    if st.button("Delete", icon=":material/delete:"):
        _confirm_deletion(session, run)


def _report(session: Session, run: RunSummary, report_format: ReportFormat) -> BytesIO:
    out = BytesIO()
    write_report(runs.get_run(session, run.id), report_format, out)
    return out


@st.dialog("Delete this run?")
def _confirm_deletion(session: Session, run: RunSummary) -> None:
    st.write(
        f"The run and its {count(run.tally.results, 'result')} are deleted for good, and Audit "
        "records it. Its cases and prompt stay."
    )
    with st.container(horizontal=True):
        confirmed = st.button("Delete run", type="primary")
        if st.button("Cancel"):
            st.rerun()
    if confirmed:
        with errors_shown(), st.spinner("Deleting"):
            runs.delete_runs(session, [run.id])
            flash("Run deleted.")
            go_to("Report")
