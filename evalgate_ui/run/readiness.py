"""What to know before evaluating pasted responses, and the button that evaluates them."""

import streamlit as st

from evalgate_core.domain.responses import Response
from evalgate_core.domain.runs import Attempt
from evalgate_core.drafting import is_empty
from evalgate_core.simulator import missing_figures
from evalgate_core.store.drafts import load_drafts
from evalgate_core.wording import count, some
from evalgate_ui.run.again import finish_sequel
from evalgate_ui.run.edits import DraftId, current_edits
from evalgate_ui.run.setup import RunSetup
from evalgate_ui.run.simulation import simulate_figures
from evalgate_ui.states import show_error
from evalgate_ui.text import escape

# Checking loads every case and draft, which is too slow to repeat after each paste in a large run.
_MOST_CHECKED_UNASKED = 200
_REVIEW, _FIGURES, _EVALUATE = "run_review", "run_figures", "run_evaluate"
_FIGURE_NAMES = {"latency_ms": "latency", "cost_usd": "cost"}


def evaluation_bar(setup: RunSetup) -> None:
    asked = any(st.session_state.get(button) for button in (_REVIEW, _FIGURES, _EVALUATE))
    if len(setup.case_ids) > _MOST_CHECKED_UNASKED and not asked:
        st.button(f"Review {count(len(setup.case_ids), 'case')}", key=_REVIEW, type="primary")
        return
    drafts = load_drafts(setup.session, setup.prompt.id, setup.case_ids)
    attempts = [Attempt(stored.case, drafts.get(stored.id, Response())) for stored in setup.cases]
    empty = [case.name for case, response, _ in attempts if is_empty(response)]
    # Messages go above the button, so that it stays under a pointer that is about to click it.
    messages = st.container()
    with messages:
        _offer_missing_figures(setup, attempts)
    with st.container(horizontal=True, vertical_alignment="center"):
        # Never disabled: the click that leaves the first filled box must be able to land on it.
        clicked = st.button("Evaluate", key=_EVALUATE, type="primary", icon=":material/play_arrow:")
        filled = f"{len(attempts) - len(empty):,} of {count(len(attempts), 'case')} answered."
        if 0 < len(empty) < len(attempts):
            filled += f" The rest will count as errors: {some(empty, 3)}."
        st.caption(escape(filled))
    with messages:
        if unsaved := _unsaved(setup):
            show_error(
                f"{count(len(unsaved), 'response')} must be saved before evaluating. {unsaved[0]}"
            )
        elif clicked and current_edits().redrawn:
            show_error("A response was changed in another tab. Check it, and evaluate again.")
        elif clicked and len(empty) == len(attempts):
            show_error("There is nothing to evaluate yet. Paste a response, or simulate them.")
        elif clicked:
            simulated = any("text" in response.simulated for response in drafts.values())
            finish_sequel(setup, attempts, "simulated" if simulated else "pasted")


def _unsaved(setup: RunSetup) -> list[str]:
    """Each chosen case whose edit is not saved, with the cause. It may be on another page."""
    edits = current_edits()
    return [
        f"{stored.case.name}: {edits.problems.get(draft_id, 'not saved yet.')}"
        for stored in setup.cases
        if (draft_id := DraftId(setup.prompt.id, stored.id)) in edits.unsaved
    ]


def warn_of_missing_figures(attempts: list[Attempt]) -> None:
    if lacking := list(_lacking_figures(attempts).values()):
        st.warning(
            escape(f"A threshold without a figure holds the run: {some(lacking, 8)}."),
            icon=":material/timer_off:",
        )


def _offer_missing_figures(setup: RunSetup, attempts: list[Attempt]) -> None:
    if lacking := _lacking_figures(attempts):
        with st.container(horizontal=True, vertical_alignment="center"):
            warn_of_missing_figures(attempts)
            st.button(
                "Simulate missing figures",
                key=_FIGURES,
                on_click=simulate_figures,
                args=(setup, [stored for stored in setup.cases if stored.case.name in lacking]),
            )


def _lacking_figures(attempts: list[Attempt]) -> dict[str, str]:
    """By case name, each answered case that lacks a figure, in words."""
    return {
        case.name: f"{case.name} ({' and '.join(_FIGURE_NAMES[part] for part in parts)})"
        for case, response, _ in attempts
        if not is_empty(response)
        and not response.error
        and (parts := missing_figures(case, response))
    }
