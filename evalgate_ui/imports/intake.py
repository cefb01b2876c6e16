"""The parts that the case import and the response upload share."""

from collections.abc import Callable, Hashable, Sequence
from typing import Any, TypeVar, cast

import streamlit as st

from evalgate_core.domain.fields import storable
from evalgate_core.files.columns import ColumnChoices
from evalgate_core.files.rows import Findings, Problem
from evalgate_core.files.source import Source
from evalgate_core.wording import count, shorten, some
from evalgate_ui.text import escape

PREVIEW_ROWS = 200
_SUFFIXES = ["csv", "tsv", "txt", "xlsx", "json", "jsonl", "ndjson", "yaml", "yml"]
_IGNORE = "(ignore)"
_MOST_HEADERS = 60
_MOST_NOTES = 20

T = TypeVar("T")


class Intake:
    """One file on its way in: where it comes from, and which column each header is."""

    def __init__(self, key: str) -> None:
        self._key = key
        self._state: dict[str, Any] = st.session_state.setdefault(key, {"round": 0})

    def ask(self, label: str) -> Source | None:
        key = f"{self._key}-{self._state['round']}"
        way = st.segmented_control(
            "Read from",
            ["File", "Pasted cells"],
            default="File",
            required=True,
            persist_state="session",
            key=f"{self._key}-way",
            label_visibility="collapsed",
        )
        source, identity = None, None
        if way == "Pasted cells":
            text = st.text_area(
                "Cells copied from a spreadsheet, with their header row",
                key=f"{key}-cells",
                persist_state="session",
            )
            # Leaving the box is what sends its text. The button gives that a place to click.
            st.button("Read cells", key=f"{key}-read")
            if text.strip():
                source, identity = Source.from_paste(text), str(hash(text))
        elif upload := st.file_uploader(label, _SUFFIXES, key=f"{key}-file"):
            source, identity = Source(storable(upload.name), upload.getvalue()), upload.file_id
        if identity != self._state.get("identity"):
            self._state.update(identity=identity, choices={}, reading=None)
        return source

    def read(self, reader: Callable[[ColumnChoices], T], depends_on: Hashable = None) -> T:
        """Reads once, and again only when the file, the mapping or `depends_on` changes."""
        choices = self._state["choices"]
        wanted = (dict(choices), depends_on)
        if not self._state["reading"] or self._state["reading"][0] != wanted:
            with st.spinner("Reading the file"):
                self._state["reading"] = (wanted, reader(choices))
        return cast(T, self._state["reading"][1])

    def read_again(self) -> None:
        self._state["reading"] = None

    def clear(self) -> None:
        st.session_state[self._key] = {"round": self._state["round"] + 1}

    def map_columns(self, headers: dict[str, str | None], columns: Sequence[str]) -> None:
        options = [_IGNORE, *columns]
        choices = self._state["choices"]
        read = sum(column in columns for column in headers.values())
        label = f"Columns: {read:,} of {len(headers):,} read"
        with st.expander(label, expanded=read < len(headers) or bool(choices)):
            st.caption("Choose what each of the file’s columns holds.")
            row = st.container(horizontal=True)
            for header, column in list(headers.items())[:_MOST_HEADERS]:
                key = f"{self._key}-{self._state['identity']}-{header!a}"
                row.selectbox(
                    escape(shorten(header, 40)),
                    options,
                    options.index(column) if column and column in columns else None,
                    placeholder="Not read",
                    key=key,
                    width=200,
                    on_change=_choose,
                    args=(choices, header, key),
                )


def _choose(choices: dict[str, str | None], header: str, key: str) -> None:
    chosen = st.session_state[key]
    choices[header] = None if chosen == _IGNORE else chosen


def show_problems(problems: Sequence[Problem], outcome: str) -> None:
    st.error(f"{count(len(problems), 'problem')} to mend first. {outcome}", icon=":material/error:")
    show_table([{"Where": place, "Problem": cause} for place, cause in problems])


def show_findings(findings: Findings, peer: str | None) -> None:
    if peer:
        st.caption(f"Read as {peer}.")
    if findings.left_out:
        total = sum(map(len, findings.left_out.values()))
        st.warning(f"{count(total, 'check')} cannot be carried over.", icon=":material/warning:")
        show_table([{"Where": some(at, 3), "Left out": w} for w, at in findings.left_out.items()])
    if findings.changed:
        rows = findings.changed.items()
        show_table([{"Where": some(at, 3), "Read differently": how} for how, at in rows])
    if findings.notes:
        st.info(escape("\n".join(findings.notes[:_MOST_NOTES])), icon=":material/info:")


def show_table(rows: Sequence[dict[str, str]], total: int = 0) -> None:
    """Cells are literal text. `total` is how many rows there are, if only some are given."""
    shown = [{name: storable(cell) for name, cell in row.items()} for row in rows]
    # A pinned column takes no share of the spare width.
    where = st.column_config.TextColumn(width=210, pinned=True)
    st.dataframe(shown, hide_index=True, column_config={"Where": where})
    if total > len(rows):
        st.caption(f"The first {len(rows):,} of {total:,}.")


def template_button(name: str, text: Callable[[], str]) -> None:
    st.download_button(
        "Download a template",
        text,
        name,
        "text/csv",
        on_click="ignore",
        type="tertiary",
        icon=":material/download:",
    )
