"""The foot of the sidebar: the project, the account, and the way out."""

from contextlib import suppress

import streamlit as st

from evalgate_core.store import accounts, projects
from evalgate_core.store.errors import StoreError
from evalgate_ui.account import sign_ins
from evalgate_ui.account.entrance import agreed, new_password_fields
from evalgate_ui.account.sign_ins import SignIn
from evalgate_ui.session import current_session
from evalgate_ui.states import errors_shown, flash
from evalgate_ui.text import escape

_PROJECT_NAME = "project_name"


def account_sidebar(sign_in: SignIn) -> None:
    with st.sidebar:
        with st.container(key="unseen_ticket"):
            sign_ins.offer_cookie(sign_in)
        if _PROJECT_NAME not in st.session_state:
            st.session_state[_PROJECT_NAME] = projects.get_project(sign_in.session).name
        with st.container(gap="xxsmall"):
            st.markdown(f":material/folder: **{escape(st.session_state[_PROJECT_NAME])}**")
            st.caption(escape(sign_in.session.email), wrap=False)
        choice = st.menu_button(
            "Account",
            ["Rename project", "Change password", "Sign out"],
            icon=":material/person:",
            width="stretch",
        )
    if choice == "Rename project":
        _rename_project()
    elif choice == "Change password":
        _change_password(sign_in)
    elif choice == "Sign out":
        _sign_out(sign_in)


@st.dialog("Rename project")
def _rename_project() -> None:
    with st.form("rename_project", border=False):
        name = st.text_input("Project name", st.session_state[_PROJECT_NAME])
        if st.form_submit_button("Rename", type="primary"):
            with errors_shown():
                project = projects.rename_project(current_session(), name or "")
                st.session_state[_PROJECT_NAME] = project.name
                st.rerun()


@st.dialog("Change password")
def _change_password(sign_in: SignIn) -> None:
    with st.form("change_password", border=False):
        current = st.text_input(
            "Current password", type="password", autocomplete="current-password"
        )
        passwords = new_password_fields()
        if st.form_submit_button("Change password", type="primary"):
            with errors_shown():
                accounts.change_password(current_session(), current, agreed(*passwords))
                sign_ins.end_others(sign_in)
                flash("Your password has been changed, and your other browsers are signed out.")
                st.rerun()


def _sign_out(sign_in: SignIn) -> None:
    sign_ins.end(sign_in)
    st.session_state.clear()
    st.query_params.clear()
    # The tokens never left this process, so forgetting them is enough if Supabase is unreachable.
    with suppress(StoreError):
        accounts.sign_out(sign_in.session)
    st.rerun()
