"""The default source of responses: paste each one, or simulate it."""

from math import ceil

import streamlit as st

from evalgate_core.domain.responses import Response
from evalgate_core.store.cases import get_cases
from evalgate_core.store.drafts import clear_drafts, load_drafts
from evalgate_core.wording import count
from evalgate_ui import url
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

    pages = ceil(len(setup.case_ids) / CASES_A_PAGE)
    wanted = url.read("page") or ""
    page = min(max(int(wanted), 1), pages) if wanted.isdecimal() else 1
    start = (page - 1) * CASES_A_PAGE
    end = min(start + CASES_A_PAGE, len(setup.case_ids))
    shown = setup.case_ids[start:end]
    drafts = load_drafts(setup.session, setup.prompt.id, shown)
    current_edits().redrawn = False
    with st.container(key="run_boxes"):
        for stored in get_cases(setup.session, shown):
            response_editor(setup, stored, drafts.get(stored.id, Response()))
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption(f"Cases {start + 1:,} to {end:,} of {len(setup.case_ids):,}", width="stretch")
        if pages > 1:
            st.pagination(pages, width=40 * (min(pages, 7) + 3), **url.bound("page", page))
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
