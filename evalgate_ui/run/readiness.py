"""What to know before evaluating pasted responses, and the button that evaluates them."""

import streamlit as st

from evalgate_core.domain.responses import Response
from evalgate_core.domain.runs import Attempt
from evalgate_core.drafting import is_empty
from evalgate_core.simulator import missing_figures
from evalgate_core.store.drafts import load_drafts
from evalgate_core.wording import count, some
from evalgate_ui.run.again import finish_sequel
from evalgate_ui.run.edits import current_edits
from evalgate_ui.run.setup import RunSetup
from evalgate_ui.run.simulation import simulate_figures
from evalgate_ui.states import show_error
from evalgate_ui.text import escape

# Checking loads every case and draft, which is too slow to repeat after each paste in a large run.
_MOST_CHECKED_UNASKED = 200
_REVIEW, _EVALUATE = "run_review", "run_evaluate"
_FIGURE_NAMES = {"latency_ms": "latency", "cost_usd": "cost"}


def evaluation_bar(setup: RunSetup) -> None:
    asked = st.session_state.get(_REVIEW) or st.session_state.get(_EVALUATE)
    if len(setup.case_ids) > _MOST_CHECKED_UNASKED and not asked:
        st.button(f"Review {count(len(setup.case_ids), 'case')}", key=_REVIEW, type="primary")
        return
    drafts = load_drafts(setup.session, setup.prompt.id, setup.case_ids)
    attempts = [Attempt(stored.case, drafts.get(stored.id, Response())) for stored in setup.cases]
    empty = [case.name for case, response, _ in attempts if is_empty(response)]
    unsaved = [draft for draft in current_edits().unsaved if draft.prompt_id == setup.prompt.id]
    with st.container():
        _offer_missing_figures(setup, attempts)
    with st.container(horizontal=True, vertical_alignment="center"):
        # Never disabled: the click that leaves the first filled box must be able to land on it.
        clicked = st.button("Evaluate", key=_EVALUATE, type="primary", icon=":material/play_arrow:")
        filled = f"{len(attempts) - len(empty):,} of {count(len(attempts), 'case')} answered."
        if 0 < len(empty) < len(attempts):
            filled += f" The rest will count as errors: {some(empty, 3)}."
        st.caption(escape(filled))
    if unsaved:
        problem = current_edits().problems.get(unsaved[0], "")
        show_error(f"{count(len(unsaved), 'response')} must be saved before evaluating. {problem}")
    elif clicked and current_edits().redrawn:
        show_error("A response was changed in another tab. Check it, and evaluate again.")
    elif clicked and len(empty) == len(attempts):
        show_error("There is nothing to evaluate yet. Paste a response, or simulate them.")
    elif clicked:
        simulated = any("text" in response.simulated for response in drafts.values())
        finish_sequel(setup, attempts, "simulated" if simulated else "pasted")


def _offer_missing_figures(setup: RunSetup, attempts: list[Attempt]) -> None:
    lacking = {
        f"{case.name} ({' and '.join(_FIGURE_NAMES[part] for part in parts)})": stored
        for stored, (case, response, _) in zip(setup.cases, attempts, strict=True)
        if not is_empty(response)
        and not response.error
        and (parts := missing_figures(case, response))
    }
    if not lacking:
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        st.warning(
            escape(f"A threshold without a figure holds the run: {some(list(lacking), 8)}."),
            icon=":material/timer_off:",
        )
        st.button(
            "Simulate missing figures",
            on_click=simulate_figures,
            args=(setup, list(lacking.values())),
        )
