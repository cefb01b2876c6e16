"""The inputs that live runs and judged runs share. None of them names an endpoint or a key."""

from typing import NamedTuple

import streamlit as st

from evalgate_core.judge import library
from evalgate_core.models.access import Role, open_endpoint
from evalgate_core.models.families import family_conflict
from evalgate_core.models.responding import Parameters
from evalgate_core.store.session import Session
from evalgate_core.wording import dollars
from evalgate_ui.figures import figure_text, read_figure
from evalgate_ui.states import show_error
from evalgate_ui.text import escape

DEFAULT_CAP_USD = 5.0
Price = tuple[float, float] | None


class JudgeChoice(NamedTuple):
    model: str
    rubric: str | None
    allow_same_family: bool


@st.cache_data(ttl=60, scope="session", show_spinner="Asking the endpoint for its models…")
def served(role: Role, email: str) -> dict[str, Price]:
    endpoint = open_endpoint(role, email)
    return {name: endpoint.price(name) for name in endpoint.models()}


def price_words(price: Price) -> str:
    if price is None:
        return "No price is known. Cost is “not measured” unless the endpoint reports it."
    return f"{dollars(price[0])} in and {dollars(price[1])} out, for a million tokens."


def parameter_fields(before: Parameters) -> Parameters:
    blank = "Endpoint's default"
    return Parameters(
        temperature=st.number_input(
            "Temperature", 0.0, 2.0, before.temperature, 0.1, placeholder=blank
        ),
        max_tokens=st.number_input(
            "Most tokens a reply", 1, None, before.max_tokens, 100, placeholder=blank
        ),
    )


def workers_field() -> int:
    return st.number_input("Calls at once", 1, 64, 8)


def cap_field(*, priced: bool, key: str) -> float | None:
    """Set by default wherever a price is known. Once typed, it stays whatever else is chosen."""
    if not st.session_state.get(f"{key}_typed") or key not in st.session_state:
        st.session_state[key] = figure_text(DEFAULT_CAP_USD if priced else None)
    typed = st.text_input(
        "Spending cap ($)",
        key=key,
        on_change=lambda: st.session_state.update({f"{key}_typed": True}),
        placeholder="No cap",
        help="The run stops before it would pass this, or at a call whose cost is not measured.",
    )
    try:
        return read_figure(typed, "cost_usd")
    except ValueError as error:
        show_error(f"{error}.")
        st.stop()


def judge_fields(session: Session, writer: str, rubric: str | None = None) -> JudgeChoice | None:
    """None until a judge is chosen."""
    rubrics = library.latest(session)
    names = list(rubrics)
    with st.container(horizontal=True):
        model = st.selectbox(
            "Judge model", served("judge", session.email), index=None, placeholder="No judge"
        )
        rubric = st.selectbox(
            "Rubric",
            names,
            index=names.index(rubric) if rubric in rubrics else None,
            format_func=lambda name: rubrics[name].title,
            placeholder="Only the cases' own",
            help="For every case that names no rubric of its own.",
            disabled=model is None,
        )
    if model is None:
        return None
    allowed = False
    if conflict := family_conflict(writer, model):
        st.warning(f"{escape(conflict)} A judge tends to favour its own family.")
        allowed = st.checkbox("Use this judge anyway, and say so in the report")
    return JudgeChoice(model, rubric, allowed)
