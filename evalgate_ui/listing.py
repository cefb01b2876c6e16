"""What Registry and Prompts share: a table with ticks, its filters and its buttons."""

from collections.abc import Callable, Sequence
from typing import Any

import streamlit as st

from evalgate_core.wording import some
from evalgate_ui.states import errors_shown, flash
from evalgate_ui.text import escape

# A label, an icon, whether it is enabled, and its work.
Action = tuple[str, str, object, Callable[[], None]]

_ROUND = "ticks_round"
_MOST_ROWS_IN_VIEW = 15
_ROW_HEIGHT = 33


def tick_table(
    rows: list[dict[str, Any]], parameter: str, addresses: Sequence[str], **columns: Any
) -> list[int]:
    """Returns the ticked rows. A row's Edit button puts its address in the URL's `parameter`."""

    def edit() -> None:
        st.query_params[parameter] = addresses[st.session_state["edit_click"].row]

    edit_column = st.column_config.ButtonColumn(
        "", type="tertiary", width=64, pinned=True, on_click=edit, key="edit_click"
    )
    event = st.dataframe(
        [{"edit": ":material/edit: Edit", **row} for row in rows],
        # Ticks are positions, so they must not outlive the rows that they were made on.
        key=fresh_key(f"ticks_{hash(tuple(addresses))}"),
        on_select="rerun",
        selection_mode="multi-row",
        hide_index=True,
        row_height=_ROW_HEIGHT,
        height=_ROW_HEIGHT * (min(len(rows), _MOST_ROWS_IN_VIEW) + 1) + 2,
        column_config={"edit": edit_column, **columns},
    )
    return list(event["selection"]["rows"])


def fresh_key(name: str) -> str:
    """A widget key that changes once an action is done, which resets the widget."""
    return f"{name}_{st.session_state.get(_ROUND, 0)}"


def act(action: Callable[[], str]) -> None:
    """Runs an action, reports the sentence that it returns, and clears the ticks."""
    with errors_shown():
        flash(action())
        st.session_state[_ROUND] = st.session_state.get(_ROUND, 0) + 1
        st.rerun()


@st.dialog("Delete for good?")
def confirm_delete(what: str, names: Sequence[str], delete: Callable[[], str]) -> None:
    st.markdown(f"This deletes **{what}**: {escape(some(names))}.")
    st.caption(
        "Responses drafted for them go too. Past runs keep their own copy and do not change."
    )
    with st.container(horizontal=True, horizontal_alignment="right"):
        if st.button("Cancel"):
            st.rerun()
        confirmed = st.button(f"Delete {what}", type="primary", icon=":material/delete:")
    if confirmed:
        act(delete)


def action_buttons(actions: Sequence[Action]) -> Callable[[], None]:
    """Returns the clicked button's work, to be run where its messages belong."""
    clicked = [
        work
        for label, icon, enabled, work in actions
        if st.button(label, icon=f":material/{icon}:", disabled=not enabled) and enabled
    ]
    return clicked[0] if clicked else lambda: None


def search_box(page: str, hint: str) -> str:
    return st.text_input(
        "Search",
        key=f"{page}_search",
        type="search",
        placeholder=hint,
        max_chars=200,
        label_visibility="collapsed",
        persist_state="session",
    )


def filter_box(
    page: str, label: str, options: Sequence[str], show: Callable[[str], str] = str
) -> tuple[str, ...]:
    chosen = st.multiselect(
        label,
        options,
        format_func=show,
        key=f"{page}_{label}",
        placeholder=label,
        label_visibility="collapsed",
        width=170,
        wrap=True,
        persist_state="session",
    )
    return tuple(chosen)
