"""Previous and Next for a list that is fetched a page at a time, after a cursor."""

from typing import Any

import streamlit as st


class Pager:
    """Remembers the cursors of the pages passed, and starts again when `filters` changes.

    pager = Pager("audit", filters)
    rows, next_cursor = fetch(filters, after=pager.cursor)
    pager.controls(next_cursor)
    """

    def __init__(self, key: str, filters: object = None) -> None:
        self._key = f"{key}_pager"
        if self._key not in st.session_state or st.session_state[self._key][0] != filters:
            st.session_state[self._key] = (filters, [None])
        self._cursors: list[Any] = st.session_state[self._key][1]

    @property
    def cursor(self) -> Any:
        """None on the first page."""
        return self._cursors[-1]

    @property
    def number(self) -> int:
        return len(self._cursors)

    def step_back(self) -> None:
        """For a page that came back empty, because its rows were deleted."""
        if self.number > 1:
            self._cursors.pop()
            st.rerun()

    def controls(self, next_cursor: object, summary: str = "") -> None:
        """`next_cursor` is None on the last page. `summary` is Markdown, such as "120 cases"."""
        with st.container(horizontal=True, vertical_alignment="center"):
            st.caption(summary, width="stretch")
            if self.number == 1 and next_cursor is None:
                return
            st.button(
                "Previous",
                key=f"{self._key}_previous",
                icon=":material/chevron_left:",
                disabled=self.number == 1,
                on_click=self._turn,
                args=(self._cursors[:-1],),
            )
            st.caption(f"Page {self.number:,}", width="content")
            st.button(
                "Next",
                key=f"{self._key}_next",
                icon=":material/chevron_right:",
                icon_position="right",
                disabled=next_cursor is None,
                on_click=self._turn,
                args=([*self._cursors, next_cursor],),
            )

    def _turn(self, cursors: list[Any]) -> None:
        self._cursors[:] = cursors
