"""The default source of responses: paste each one, or simulate it."""

import streamlit as st

from evalgate_core.domain.responses import Response
from evalgate_core.store.cases import get_cases
from evalgate_core.store.drafts import clear_drafts, load_drafts
from evalgate_core.wording import count
from evalgate_ui.paging import Pager
from evalgate_ui.run.editor import response_editor
from evalgate_ui.run.edits import DraftId, current_edits
from evalgate_ui.run.readiness import evaluation_bar
from evalgate_ui.run.setup import RunSetup
from evalgate_ui.run.simulation import simulate_all
from evalgate_ui.states import flash

CASES_A_PAGE = 6


def paste_panel(setup: RunSetup) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption("Each response is saved as a draft of this prompt version.", width="stretch")
        st.button(
            "Simulate all",
            icon=":material/auto_awesome:",
            on_click=simulate_all,
            args=(setup,),
            help="Fills every case that has no text of yours.",
        )
        if st.button("Clear", icon=":material/backspace:"):
            _confirm_clear(setup)

    pager = Pager("run", (setup.prompt.id, setup.case_ids))
    start = pager.cursor or 0
    end = min(start + CASES_A_PAGE, len(setup.case_ids))
    shown = setup.case_ids[start:end]
    drafts = load_drafts(setup.session, setup.prompt.id, shown)
    current_edits().redrawn = False
    with st.container():
        for stored in get_cases(setup.session, shown):
            response_editor(setup, stored, drafts.get(stored.id, Response()))
    following = end if end < len(setup.case_ids) else None
    pager.controls(following, f"Cases {start + 1:,} to {end:,} of {len(setup.case_ids):,}")
    with st.bottom:
        evaluation_bar(setup)


@st.dialog("Clear these responses?")
def _confirm_clear(setup: RunSetup) -> None:
    st.write(
        f"This deletes the drafts of {count(len(setup.case_ids), 'case')} for this prompt version, "
        "pasted text included. Saved runs keep their responses."
    )
    if st.button("Clear responses", type="primary"):
        clear_drafts(setup.session, setup.prompt.id, setup.case_ids)
        for case_id in setup.case_ids:
            current_edits().settle(DraftId(setup.prompt.id, case_id))
        flash("Cleared the responses.")
        st.rerun()
