"""Widgets whose value lives in the URL, so that a view can be shared, refreshed and linked to.

Streamlit's own binding writes an option's label, and drops a value that is not among the options.
A run is named by its id, and a filter that matches nothing must still filter.
"""

from collections.abc import Callable, Sequence
from datetime import date
from typing import Any
from uuid import UUID

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

_LONGEST_VALUE = 2000
FIRST_DAY, LAST_DAY = date(2000, 1, 1), date(2999, 12, 31)


def read(name: str) -> str | None:
    return st.query_params.get(name, "")[:_LONGEST_VALUE] or None


def write(**values: object) -> None:
    """One step in the browser's history. An empty value removes its parameter."""
    before = st.query_params.to_dict()
    after = {name: str(value) for name, value in (before | values).items() if value}
    if after != before:
        st.query_params.from_dict(after)


def pin(**runs: UUID) -> None:
    """Names the runs shown by default in the address, so that it keeps its meaning when shared.

    `write` would add a step to the history, and Back would then lead to this page again.
    """
    if missing := [(name, run_id) for name, run_id in runs.items() if not read(name)]:
        changes = "".join(f"url.searchParams.set('{name}', '{run}');" for name, run in missing)
        script = f"const url = new URL(location); {changes} history.replaceState({{}}, '', url);"
        st.html(f"<script>{{{script}}}</script>", unsafe_allow_javascript=True)


def bound(name: str, value: object, store: Callable[[Any], None] | None = None) -> dict[str, Any]:
    """The `key` and `on_change` of a widget that shows `value` and writes changes to the URL."""
    # A key for each page: the browser is not sent a value that another page's widget left behind.
    context = get_script_run_ctx()
    key = f"url_{name}_{context.page_script_hash if context else ''}"
    if key not in st.session_state or st.session_state[key] != value:
        st.session_state[key] = value
    save = store or (lambda chosen: write(**{name: chosen}))
    return {"key": key, "on_change": lambda: save(st.session_state[key])}


def select(label: str, name: str, options: Sequence[str], **look: Any) -> str | None:
    value = read(name)
    offered = [value, *options] if value and value not in options else options
    st.selectbox(label, offered, index=None, **bound(name, value), **look)
    return value


def days(label: str) -> tuple[date, ...]:
    """None, the first, or the first and the last."""
    first, last = _day("from"), _day("to")
    value = tuple(sorted((first or FIRST_DAY, last)) if last else filter(None, [first]))

    def store(chosen: tuple[date, ...]) -> None:
        write(**dict(zip(("from", "to"), (*chosen, None, None), strict=False)))

    days_box(label, **bound("days", value, store))
    return value


def days_box(label: str, **options: Any) -> Any:
    """Wide enough for two dates, or for their placeholders, which are longer."""
    return st.date_input(label, min_value=FIRST_DAY, max_value=LAST_DAY, width=236, **options)


def _day(name: str) -> date | None:
    try:
        return min(max(date.fromisoformat(read(name) or ""), FIRST_DAY), LAST_DAY)
    except ValueError:
        return None


def tab(titles: Sequence[str]) -> tuple[str, Any]:
    """The open tab's title and container. Nothing is computed for the others."""
    title = chosen if (chosen := read("view")) and chosen in titles else titles[0]
    binding = bound("view", title, lambda picked: write(view=picked != titles[0] and picked))
    return title, st.tabs(titles, **binding)[titles.index(title)]
