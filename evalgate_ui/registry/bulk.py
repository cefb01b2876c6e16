"""What can be done to the ticked cases, or to every case that matches the filters."""

from collections.abc import Callable
from dataclasses import replace
from typing import get_args
from uuid import UUID

import streamlit as st

from evalgate_core.domain.cases import Category, Priority, Status
from evalgate_core.errors import InputError
from evalgate_core.files.cells import as_items
from evalgate_core.store import cases
from evalgate_core.store.cases import CaseFilter, StoredCase
from evalgate_core.store.session import Session
from evalgate_core.wording import count, quote
from evalgate_ui.forms import spelled
from evalgate_ui.listing import Action, act, action_buttons, confirm_delete, fresh_key
from evalgate_ui.session import current_session


def bulk_actions(
    session: Session, ticked: list[StoredCase], where: CaseFilter, matching: int
) -> Callable[[], None]:
    everything = st.checkbox(f"All {matching:,}", key=fresh_key(f"all_{hash(where)}"))

    def chosen(only_archived: bool = False) -> dict[UUID, str]:
        if everything:
            narrowed = replace(where, statuses=("archived",)) if only_archived else where
            return cases.case_names(session, narrowed)
        return {
            s.id: s.case.name for s in ticked if s.case.status == "archived" or not only_archived
        }

    def duplicate() -> str:
        return f"Added {quote(cases.duplicate_case(session, ticked[0].id).case.name)}."

    def archive() -> str:
        return f"Archived {count(cases.set_case_status(session, chosen(), 'archived'), 'case')}."

    def restore() -> str:
        restored = cases.set_case_status(session, chosen(only_archived=True), "active")
        return f"Restored {count(restored, 'case')}."

    statuses = {stored.case.status for stored in ticked}
    if everything:
        statuses = {status for status in get_args(Status) if status in (where.statuses or [status])}
    actions: list[Action] = [
        ("Duplicate", "content_copy", len(ticked) == 1 and not everything, lambda: act(duplicate)),
        ("Change", "tune", statuses, lambda: _change(list(chosen()))),
        ("Archive", "archive", statuses - {"archived"}, lambda: act(archive)),
        ("Restore", "unarchive", "archived" in statuses, lambda: act(restore)),
        ("Delete", "delete", statuses, lambda: _delete(chosen())),
    ]
    return action_buttons(actions)


def _delete(names: dict[UUID, str]) -> None:
    def delete() -> str:
        return f"Deleted {count(cases.delete_cases(current_session(), names), 'case')}."

    confirm_delete(count(len(names), "case"), list(names.values()), delete)


@st.dialog("Change cases")
def _change(ids: list[UUID]) -> None:
    with st.form("change_cases", border=False):
        category, priority, status = (
            st.selectbox(f"New {name}", get_args(kind), None, spelled, placeholder="Keep")
            for name, kind in (("category", Category), ("priority", Priority), ("status", Status))
        )
        tags = st.text_input("Add tags", placeholder="billing, regression")
        asked = st.form_submit_button(f"Change {count(len(ids), 'case')}", type="primary")

    def change() -> str:
        try:
            new_tags = as_items(tags)
        except ValueError as error:
            raise InputError(f"Add tags: {error}") from None
        if not (status or category or priority or new_tags):
            raise InputError("Choose at least one change.")
        session = current_session()
        # The status goes first, because it alone can be refused.
        if status:
            cases.set_case_status(session, ids, status)
        cases.relabel_cases(session, ids, category=category, priority=priority, add_tags=new_tags)
        return f"Changed {count(len(ids), 'case')}."

    if asked:
        act(change)
