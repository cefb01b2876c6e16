"""What a visitor sees: the problem, how the gate works, and the way in."""

import streamlit as st

from evalgate_core.domain.runs import Decision
from evalgate_core.scoring.rules import PASS_MARK, SHIP_MARK, WEIGHTS
from evalgate_ui.account.entrance import entrance
from evalgate_ui.badges import badge

_DECISIONS: dict[Decision, str] = {
    "ship": f"An average of {SHIP_MARK} or more, and nothing left to look at.",
    "needs_review": "A middling average, an error or a near miss. A person looks.",
    "block": f"Any forbidden keyword, or an average below {PASS_MARK}.",
}
_STEPS = {
    "1 · Register cases": "An input, the words that a good answer has, the words it must never "
    "have, its format, and its latency and cost budget.",
    "2 · Add responses": "Paste, upload or simulate them, or call your own model endpoint, for "
    "one version of a prompt.",
    "3 · Read the decision": "Every score has its reason, and every run is kept as it was, to "
    "compare with the next.",
}


def landing(*, interrupted: bool) -> None:
    st.space("medium")
    centred = st.container(horizontal_alignment="center", key="landing")
    with centred, st.container(width=1080, gap="large"):
        pitch, door = st.columns([3, 2], gap="large")
        with pitch:
            _pitch()
        with door, st.container(border=True):
            if interrupted:
                st.info("Your sign-in has ended. Sign in to go on: pasted responses are kept.")
            entrance()
        with st.container():
            st.header("How the gate works", anchor=False)
            for column, (title, text) in zip(st.columns(3), _STEPS.items(), strict=True):
                column.card(title).markdown(text)
            shares = ", ".join(f"{name} {weight}%" for name, weight in WEIGHTS.items())
            st.caption(f"Each response gets five scores from 0 to 100, weighted: {shares}.")


def _pitch() -> None:
    st.title("Is this prompt change safe to release?", anchor=False)
    st.markdown(
        "A small edit to a prompt or an agent can leak a secret, break a JSON contract or double "
        "the bill, and a good average hides it. EvalGate checks every response against your test "
        "cases and gives one of three answers."
    )
    for decision, meaning in _DECISIONS.items():
        with st.container(horizontal=True):
            st.markdown(badge(decision), width=120)
            st.markdown(meaning, width="stretch")
