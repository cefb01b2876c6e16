"""One result: what went wrong, the whole response with its matches, and each score's reason."""

import streamlit as st

from evalgate_core.domain.runs import Result
from evalgate_core.files.reports.fragments import result_html, stylesheet


def result_detail(
    result: Result, project_forbidden: tuple[str, ...] = (), with_trial: bool = False
) -> None:
    html = result_html(result, project_forbidden, with_trial or result.response.trial > 1)
    st.html(f"{html}<style>{stylesheet()}</style>")
