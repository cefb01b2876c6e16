"""What surrounds every page: the look, the failure state, and the server's start and stop."""

import gc
import logging
import sys
import threading
import webbrowser
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

import streamlit as st
from pydantic import ValidationError
from starlette.datastructures import MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from evalgate_core.errors import EvalGateError
from evalgate_core.store import accounts
from evalgate_core.store.errors import SignedOutError
from evalgate_ui.forms import unsaved_forms
from evalgate_ui.session import leave
from evalgate_ui.states import show_error

_OBJECTS_BETWEEN_COLLECTIONS = 50_000
_POLICY = "img-src 'self' data: blob:; frame-ancestors 'self'"
_ASSETS = Path(__file__).with_name("assets")
_STYLE, _SCRIPT, _ICON, _LOGO = (
    (_ASSETS / name).read_text(encoding="utf-8")
    for name in ("style.css", "page.js", "icon.svg", "logo.svg")
)


def dress() -> None:
    """Comes before the navigation, which would otherwise fetch a page's icon from Google."""
    st.set_page_config(page_icon=_ICON, layout="wide", initial_sidebar_state=232)
    st.logo(_LOGO, size="large")
    st.html(f"<style>{_STYLE}</style>")
    with st.container(key="unseen_script"):
        st.html(f"<script>{_SCRIPT}</script>", unsafe_allow_javascript=True)
        if unsaved_forms():
            st.html('<span class="eg-unsaved"></span>')


def content_policy(app: ASGIApp) -> ASGIApp:
    """Should some text ever get past `escape`, the browser still fetches no image for it."""

    async def serve(scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_policy(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).append("Content-Security-Policy", _POLICY)
            await send(message)

        await app(scope, receive, send_with_policy)

    return serve


def show_failure(error: Exception) -> bool:
    """Shows whatever escaped a page, a fragment or a callback. A click on a button reruns it."""
    if isinstance(error, SignedOutError):
        leave()
    if isinstance(error, EvalGateError | ValidationError):
        show_error(error)
    else:
        show_error("Something went wrong in EvalGate. The details are in the server's log.")
    label = "Sign in" if isinstance(error, SignedOutError) else "Try again"
    st.button(label, icon=":material/refresh:", on_click=st.rerun)
    return True


@asynccontextmanager
async def lifespan(_app: st.App) -> AsyncIterator[None]:
    # At Python's usual 700, a full collection stalls every user on one click in a few.
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    logging.getLogger("streamlit.error_util").addFilter(_is_unexpected)
    print(f"EvalGate is running at {_own_url()}  (Ctrl+C stops it)", file=sys.stderr)
    if not st.get_option("server.headless"):
        threading.Thread(target=webbrowser.open, args=(_own_url(),), daemon=True).start()
    try:
        yield
    finally:
        accounts.close_database()


def _is_unexpected(record: logging.LogRecord) -> bool:
    """A failure that was explained to the user needs no traceback in the log."""
    return not (record.exc_info and isinstance(record.exc_info[1], EvalGateError))


def _own_url() -> str:
    host = st.get_option("server.address")
    host = "localhost" if not host or host == "0.0.0.0" or ":" in host else host
    return f"http://{host}:{st.get_option('server.port')}/{st.get_option('server.baseUrlPath')}"
