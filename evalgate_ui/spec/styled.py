"""HTML with the page's own style sheet."""

from pathlib import Path

import streamlit as st

_STYLE = Path(__file__).with_name("style.css").read_text(encoding="utf-8")


def styled_html(html: str) -> None:
    """The caller escapes every text in `html`."""
    st.html(f"{html}<style>{_STYLE}</style>")
