"""The forms of a visitor: sign in, create an account, and reset a forgotten password."""

from pathlib import Path
from urllib.parse import parse_qs

import streamlit as st

from evalgate_core.errors import InputError
from evalgate_core.settings import load_settings
from evalgate_core.store import accounts
from evalgate_ui.session import enter
from evalgate_ui.states import errors_shown, flash, show_error
from evalgate_ui.text import escape

_MAIL_LINK_SCRIPT = Path(__file__).with_name("mail_link.js").read_text(encoding="utf-8")
_RESET_LINK = "reset_link"


def entrance() -> None:
    on_supabase = load_settings().supabase is not None
    if on_supabase:
        _follow_mail_link()
    if _RESET_LINK in st.session_state:
        _finish_reset()
        return
    sign_in, sign_up, forgot = st.tabs(["Sign in", "Create account", "Forgot password"])
    with sign_in:
        _sign_in()
    with sign_up:
        _sign_up(on_supabase)
    with forgot:
        if on_supabase:
            _ask_for_reset()
        else:
            st.markdown("Your data is on the machine that runs this app. In a terminal there, run:")
            st.code("evalgate reset-password", language=None)


def new_password_fields(label: str = "New password") -> tuple[str, str]:
    hint = f"At least {accounts.MIN_PASSWORD_LENGTH} characters"
    return (
        st.text_input(label, type="password", autocomplete="new-password", placeholder=hint),
        st.text_input(f"Repeat {label.lower()}", type="password", autocomplete="new-password"),
    )


def agreed(password: str, repeated: str) -> str:
    if password != repeated:
        raise InputError("The two passwords differ.")
    return password


def _sign_in() -> None:
    with st.form("sign_in", border=False):
        email = st.text_input("Email", autocomplete="username")
        password = st.text_input("Password", type="password", autocomplete="current-password")
        if st.form_submit_button("Sign in", type="primary", width="stretch"):
            with errors_shown():
                with st.spinner("Signing in…"):
                    session = accounts.sign_in(email, password)
                enter(session)
                st.rerun()


def _sign_up(on_supabase: bool) -> None:
    with st.form("sign_up", border=False):
        email = st.text_input("Email", autocomplete="username")
        passwords = new_password_fields("Password")
        if st.form_submit_button("Create account", type="primary", width="stretch"):
            with errors_shown():
                with st.spinner("Creating your account…"):
                    session = accounts.sign_up(email, agreed(*passwords))
                if session:
                    enter(session)
                    st.rerun()
                _mail_sent(f"Open the link that we sent to {email}, then sign in.")
        if on_supabase and st.form_submit_button("Resend the confirmation mail", type="tertiary"):
            with errors_shown():
                accounts.resend_confirmation(email)
                _mail_sent(f"If {email} is waiting to be confirmed, a new link is on its way.")


def _ask_for_reset() -> None:
    with st.form("ask_for_reset", border=False):
        email = st.text_input("Email", autocomplete="username")
        if st.form_submit_button("Send a reset link", type="primary", width="stretch"):
            with errors_shown():
                accounts.send_reset_mail(email, redirect_to=st.context.url)
                _mail_sent(f"If {email} has an account, a reset link is on its way.")
    # A form of its own, or Enter would send a new mail and void the code just typed.
    with st.expander("The link does not lead here"), st.form("paste_reset", border=False):
        code = st.text_input("Paste the link, or the code in the mail")
        email = st.text_input("Your email, if it is a code", email)
        if st.form_submit_button("Continue") and code.strip():
            st.session_state[_RESET_LINK] = (email, code)
            st.rerun()


def _finish_reset() -> None:
    st.subheader("Choose a new password", anchor=False)
    with st.form("finish_reset", border=False):
        passwords = new_password_fields()
        if st.form_submit_button("Save and sign in", type="primary", width="stretch"):
            with errors_shown():
                email, code = st.session_state[_RESET_LINK]
                session = accounts.reset_with_code(email, code, agreed(*passwords))
                del st.session_state[_RESET_LINK]
                enter(session, only=True)
                flash("Your password has been changed.")
                st.rerun()
    st.button("Back to sign-in", type="tertiary", on_click=st.session_state.pop, args=[_RESET_LINK])


def _follow_mail_link() -> None:
    """A link never signs anyone in by itself: anybody can send a link to their own account."""
    reader = st.components.v2.component("mail_link", js=_MAIL_LINK_SCRIPT)
    with st.container(key="unseen_mail_link"):
        fragment = reader(key="mail_link", on_fragment_change=lambda: None).get("fragment")
    if not fragment:
        return
    outcome = parse_qs(fragment.lstrip("#"))
    if "error" in outcome:
        show_error("That link has expired or was already used. Ask for a new one.")
    elif outcome.get("type") == ["recovery"]:
        st.session_state[_RESET_LINK] = ("", fragment)
    else:
        st.success("Your email is confirmed. Sign in to start.", icon=":material/check_circle:")


def _mail_sent(message: str) -> None:
    st.success(escape(message), title="Check your mail", icon=":material/mail:")
