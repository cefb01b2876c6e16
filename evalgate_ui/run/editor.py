"""One case on the Run page: its input to copy, and the boxes for its response."""

import re
from typing import Literal

import streamlit as st

from evalgate_core import wording
from evalgate_core.domain.responses import Response
from evalgate_core.drafting import is_empty, is_users_own
from evalgate_core.simulator import FAULT_LABELS, Fault, faults_for
from evalgate_core.store.cases import StoredCase
from evalgate_ui.run.edits import DraftId, current_edits, save_edits
from evalgate_ui.run.setup import RunSetup
from evalgate_ui.run.simulation import simulate_cases
from evalgate_ui.states import show_error
from evalgate_ui.text import escape

_GOOD = "good"
_SIMULATIONS: dict[str, str] = {_GOOD: "A good response"} | dict(FAULT_LABELS.items())
_PARTS = {"text": "text", "latency_ms": "latency", "cost_usd": "cost"}
_LONG_TEXT = 400
_WORD = re.compile(r"[^\W_]+")


def copyable(text: str) -> None:
    scrolls = len(text) > _LONG_TEXT or text.count("\n") > 6
    height: int | Literal["content"] = 180 if scrolls else "content"
    st.code(text, language=None, wrap_lines=True, height=height)


def response_editor(setup: RunSetup, stored: StoredCase, draft: Response) -> None:
    case, edits = stored.case, current_edits()
    draft_id = DraftId(setup.prompt.id, stored.id)
    edits.asked[draft_id] = case.asked
    left, right = st.container(border=True, key=f"run_case_{stored.id.hex}").columns([2, 3])
    with left:
        st.markdown(f"**{escape(case.name)}** {_badges(stored, draft)}")
        copyable(case.input)
    with right:
        st.text_area(
            # Only a screen reader meets this label, and it would read out Markdown's escapes.
            f"Response to {' '.join(_WORD.findall(case.name))}",
            key=edits.show(draft_id, draft, "text"),
            on_change=save_edits,
            placeholder="Paste the response",
            label_visibility="collapsed",
            height=110,
        )
        if case.expected_tools or case.forbidden_tools or draft.tool_calls:
            st.text_input(
                "Tool calls",
                key=edits.show(draft_id, draft, "tool_calls"),
                on_change=save_edits,
                placeholder='[{"name": "find_order", "arguments": {"id": 7}}]',
            )
        _figures_and_menu(setup, stored, draft)
        if draft.error:
            st.caption(f":orange[The call failed:] {escape(draft.error)}")
        if problem := edits.problems.get(draft_id):
            show_error(f"Not saved yet, and kept here: {problem}")
        if draft.answered_another_input(case) and not is_empty(draft):
            st.caption(
                ":orange[This answered an earlier input, and holds the run until you edit it.]"
            )
        if other := edits.set_aside.get(draft_id):
            with st.expander("Another tab or browser had other text for this case", expanded=True):
                copyable(other)
                st.button(
                    "Discard it",
                    key=draft_id.key("discard"),
                    on_click=edits.drop_set_aside,
                    args=(draft_id,),
                )


def _figures_and_menu(setup: RunSetup, stored: StoredCase, draft: Response) -> None:
    case, edits = stored.case, current_edits()
    draft_id = DraftId(setup.prompt.id, stored.id)
    figures = (
        ("latency_ms", "Latency (ms)", case.max_latency_ms, wording.milliseconds),
        ("cost_usd", "Cost (USD)", case.max_cost_usd, wording.dollars),
    )
    with st.container(horizontal=True, vertical_alignment="bottom"):
        for part, label, threshold, show in figures:
            st.text_input(
                label,
                key=edits.show(draft_id, draft, part),
                on_change=save_edits,
                placeholder="Optional" if threshold is None else f"Up to {show(threshold)}",
            )
        own = is_users_own(draft)
        st.menu_button(
            "Simulate",
            [_GOOD, *faults_for(case)],
            format_func=_SIMULATIONS.__getitem__,
            key=draft_id.key("simulate"),
            on_click=_simulate,
            args=(setup, stored),
            disabled=own,
            help="Empty the box first: a simulation never replaces your text." if own else None,
        )


def _simulate(setup: RunSetup, stored: StoredCase) -> None:
    choice = st.session_state[DraftId(setup.prompt.id, stored.id).key("simulate")]
    fault: Fault | None = None if choice == _GOOD else choice
    simulate_cases(setup, [stored], fault)


def _badges(stored: StoredCase, draft: Response) -> str:
    case = stored.case
    badges = [f":gray-badge[{case.category}]"]
    if case.priority == "critical":
        badges.append(":violet-badge[critical]")
    if case.needs_json:
        badges.append(":gray-badge[JSON]")
    if "text" in draft.simulated:
        badges.append(":blue-badge[simulated]")
    elif draft.simulated:
        badges.append(
            f":blue-badge[simulated {' and '.join(map(_PARTS.__getitem__, draft.simulated))}]"
        )
    return " ".join(badges)
