"""Who is signed in to this browser tab."""

import streamlit as st

from evalgate_core.store.errors import SIGN_IN_ENDED, SignedOutError
from evalgate_core.store.session import Session
from evalgate_ui.account import sign_ins
from evalgate_ui.account.sign_ins import SignIn

_SIGN_IN = "sign_in_id"
_OWNER = "state_owner"


def current_sign_in() -> SignIn | None:
    """Looked up on every run, so that signing out in one tab signs out the others."""
    sign_in_id = st.session_state.get(_SIGN_IN)
    if sign_in_id is None:
        if sign_in := sign_ins.find(st.context.cookies.get(sign_ins.cookie_name())):
            _adopt(sign_in)
        return sign_in
    return sign_ins.find(sign_in_id)


def was_signed_in() -> bool:
    """Whether this browser has a sign-in's cookie, which outlasts a restart of the app."""
    return sign_ins.cookie_name() in st.context.cookies


def current_session() -> Session:
    if sign_in := current_sign_in():
        return sign_in.session
    raise SignedOutError(SIGN_IN_ENDED)


def enter(session: Session, *, only: bool = False) -> None:
    """With `only`, the account's other browsers are signed out."""
    sign_in = sign_ins.begin(session)
    if only:
        sign_ins.end_others(sign_in)
    _adopt(sign_in)


def leave() -> None:
    """Ends the sign-in, and keeps the tab's unsaved work in case the same user comes back."""
    if sign_in := current_sign_in():
        sign_ins.end(sign_in)


def _adopt(sign_in: SignIn) -> None:
    if st.session_state.get(_OWNER) != sign_in.session.user_id:
        st.session_state.clear()
    st.session_state[_OWNER] = sign_in.session.user_id
    st.session_state[_SIGN_IN] = sign_in.id
