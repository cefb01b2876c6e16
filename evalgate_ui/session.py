"""Who is signed in to this browser tab."""

from __future__ import annotations

from typing import TYPE_CHECKING

import streamlit as st

if TYPE_CHECKING:
    from evalgate_core.store.session import Session


def current_session() -> Session:
    session: Session = st.session_state["sign_in"].session
    return session
