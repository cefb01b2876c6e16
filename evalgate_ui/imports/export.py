"""Registry's export."""

from collections.abc import Callable, Iterable

import streamlit as st

from evalgate_core.domain.cases import Case
from evalgate_core.files.export import cases_csv, cases_jsonl


def export_cases_menu(load: Callable[[], Iterable[Case]]) -> None:
    """`load` runs only when a download is clicked, and outside the page's own thread."""
    files = (
        ("CSV, for a spreadsheet", lambda: cases_csv(load()), "cases.csv", "text/csv"),
        ("JSON Lines, for Git", lambda: cases_jsonl(load()), "cases.jsonl", "application/jsonl"),
    )
    with st.popover("Export", icon=":material/download:"):
        for label, text, name, mime in files:
            st.download_button(label, text, name, mime, on_click="ignore", width="stretch")
        st.caption("Either imports back unchanged.")
