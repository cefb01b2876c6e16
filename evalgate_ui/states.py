"""What every page shows when it is empty, has succeeded or was refused."""

from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st
from pydantic import ValidationError
from streamlit.delta_generator import DeltaGenerator

from evalgate_core.errors import EvalGateError, explain
from evalgate_ui.text import escape

_FLASHES = "flashes"


def page_header(title: str, purpose: str) -> DeltaGenerator:
    """The page's title and one line on what it is for. Returns a row on its right for buttons."""
    with st.container(horizontal=True, vertical_alignment="center"):
        with st.container(gap=None):
            st.title(title, anchor=False)
            st.caption(purpose)
        return st.container(horizontal=True, width="content", vertical_alignment="center")


def empty_state(title: str, advice: str, icon: str = ":material/inbox:") -> DeltaGenerator:
    """Says what is missing. Returns a row for the buttons or links that take the next step."""
    with st.container(border=True, horizontal_alignment="center"):
        st.space("small")
        st.subheader(f":gray[{icon}] {escape(title)}", anchor=False, text_alignment="center")
        st.caption(escape(advice), text_alignment="center")
        actions = st.container(
            horizontal=True, horizontal_alignment="center", vertical_alignment="center"
        )
        st.space("small")
    return actions


def flash(message: str) -> None:
    """Reports a success after the next rerun or page switch. The message is plain text."""
    st.session_state.setdefault(_FLASHES, []).append(message)


def show_flashes() -> None:
    for message in st.session_state.pop(_FLASHES, []):
        st.toast(escape(message), icon=":material/check_circle:", duration="long")


def show_error(error: Exception | str) -> None:
    message = str(error)
    if isinstance(error, ValidationError):
        cause = explain(error)
        message = f"{cause[0].upper()}{cause[1:]}."
    st.error(escape(message), icon=":material/error:")


@contextmanager
def errors_shown() -> Iterator[None]:
    """Shows a refusal or failure in place and goes on, so that a form keeps what was typed."""
    try:
        yield
    except (EvalGateError, ValidationError) as error:
        show_error(error)
