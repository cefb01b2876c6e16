"""The pages, and links between them."""

from typing import Literal

import streamlit as st

PageName = Literal[
    "Home",
    "Registry",
    "Prompts",
    "Run",
    "Results",
    "Report",
    "Compare",
    "Judge",
    "Spec Agent",
    "Audit",
]

ICONS: dict[PageName, str] = {
    "Home": ":material/dashboard:",
    "Registry": ":material/checklist:",
    "Prompts": ":material/description:",
    "Run": ":material/play_circle:",
    "Results": ":material/table_rows:",
    "Report": ":material/summarize:",
    "Compare": ":material/compare_arrows:",
    "Judge": ":material/balance:",
    "Spec Agent": ":material/account_tree:",
    "Audit": ":material/history:",
}


def page(name: PageName) -> st.Page:
    """Paths are relative to Home.py."""
    if name == "Home":
        return st.Page(_home, title=name, icon=ICONS[name], default=True)
    path = f"pages/{name.replace(' ', '_')}.py"
    return st.Page(path, title=name, icon=ICONS[name], url_path=name.lower().replace(" ", "-"))


def every_page() -> list[st.Page]:
    return [page(name) for name in ICONS]


def link(name: PageName, label: str, **query: object) -> None:
    """`link("Report", "Open the report", run=run.id)`. The label is Markdown."""
    st.page_link(page(name), label=label, query_params=_as_text(query))


def go_to(name: PageName, **query: object) -> None:
    st.switch_page(page(name), query_params=_as_text(query))


def _as_text(query: dict[str, object]) -> dict[str, str]:
    return {name: str(value) for name, value in query.items() if value is not None}


def _home() -> None:
    from evalgate_ui.evidence.dashboard import dashboard
    from evalgate_ui.session import current_session

    dashboard(current_session())
