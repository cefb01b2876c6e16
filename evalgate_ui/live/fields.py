"""The inputs that live runs and judged runs share. None of them names an endpoint or a key."""

from typing import NamedTuple

import streamlit as st

from evalgate_core.domain.parameters import Parameters
from evalgate_core.judge import library
from evalgate_core.models.access import Role, open_endpoint
from evalgate_core.models.families import family_conflict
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


def parameter_fields(before: Parameters, key: str) -> Parameters:
    # A number box that is given its value directly cannot be emptied.
    temperature, limit = f"{key}_temperature", f"{key}_max_tokens"
    st.session_state.setdefault(temperature, before.temperature)
    st.session_state.setdefault(limit, before.max_tokens)
    return Parameters(
        temperature=st.number_input(
            "Temperature", 0.0, 2.0, None, 0.1, key=temperature, placeholder="Not sent"
        ),
        max_tokens=st.number_input(
            "Most tokens a reply", 1, None, None, 100, key=limit, placeholder="Not sent"
        ),
    )


def workers_field() -> int:
    return st.number_input("Calls at once", 1, 64, 8)


def usual_cap(session: Session, model: str | None, judge: str | None) -> float | None:
    """None unless every model that is to be called has a known price."""
    called: dict[Role, str | None] = {"model": model, "judge": judge}
    priced = all(served(role, session.email).get(name) for role, name in called.items() if name)
    return DEFAULT_CAP_USD if priced else None


def cap_field(default: float | None, key: str) -> float | None:
    """Follows the default until it is typed in, and then stays whatever else is chosen."""
    if key not in st.session_state or not st.session_state.get(f"{key}_typed"):
        st.session_state.update({key: figure_text(default), f"{key}_typed": False})
    typed = st.text_input(
        "Spending cap ($)",
        key=key,
        on_change=lambda: st.session_state.update({f"{key}_typed": True}),
        placeholder="No cap",
        help="The run stops before it would pass this, or at a call whose cost is not measured. "
        "A call that times out counts as a long reply.",
    )
    try:
        return read_figure(typed, "cost_usd")
    except ValueError as error:
        show_error(f"{error}.")
        st.stop()


def judge_fields(session: Session, writer: str, rubric: str | None = None) -> JudgeChoice | None:
    """None until a judge is chosen."""
    rubrics = library.latest(session)
    names, prices = list(rubrics), served("judge", session.email)
    with st.container(horizontal=True):
        model = st.selectbox("Judge model", prices, index=None, placeholder="No judge")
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
    st.caption(escape(price_words(prices[model])))
    allowed = False
    if conflict := family_conflict(writer, model):
        st.warning(f"{escape(conflict)} A judge tends to favour its own family.")
        allowed = st.checkbox("Use this judge anyway, and say so in the report")
    return JudgeChoice(model, rubric, allowed)
