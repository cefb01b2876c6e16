"""The app's entry point: the sign-in guard and the navigation. Start it with `evalgate app`."""

import streamlit as st
from starlette.middleware import Middleware

from evalgate_ui import links, shell
from evalgate_ui.account.sidebar import account_sidebar
from evalgate_ui.account.sign_ins import ticket_route
from evalgate_ui.landing import landing
from evalgate_ui.session import current_sign_in, was_signed_in
from evalgate_ui.states import show_flashes


def main() -> None:
    shell.dress()
    sign_in = current_sign_in()
    # Pages are listed when signed out too, so that a deep link opens once its user has signed in.
    page = st.navigation(links.every_page(), position="sidebar" if sign_in else "hidden")
    st.set_page_config(f"{page.title} · EvalGate" if sign_in else "EvalGate")
    show_flashes()
    if sign_in is None:
        landing(interrupted=bool(page.url_path) and was_signed_in())
    else:
        account_sidebar(sign_in)
        page.run()


# Given a script and not a function, Streamlit would serve the files in `pages` past this guard.
app = st.App(
    main,
    routes=[ticket_route()],
    middleware=[Middleware(shell.content_policy)],
    lifespan=shell.lifespan,
    on_script_error=shell.show_failure,
)
