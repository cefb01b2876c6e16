"""A run's decision, with its reasons, holds and concerns."""

import streamlit as st

from evalgate_core.domain.runs import RunSummary
from evalgate_core.files.reports.fragments import stylesheet, verdict_html

_SHORT_LIST = 5


def verdict_panel(run: RunSummary, folded: bool = False) -> None:
    """A long list of holds or concerns starts closed, and with `folded` any list does."""
    st.html(f"{verdict_html(run, 0 if folded else _SHORT_LIST)}<style>{stylesheet()}</style>")
