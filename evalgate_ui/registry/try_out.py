"""Scores a response against a case that need not be saved. Nothing is stored."""

from typing import Any

import streamlit as st

from evalgate_core.domain.cases import Case
from evalgate_core.domain.responses import Response
from evalgate_core.domain.runs import Attempt
from evalgate_core.errors import InputError
from evalgate_core.files.cells import as_tool_calls
from evalgate_core.scoring.result import score
from evalgate_ui.evidence.result import result_detail
from evalgate_ui.figures import read_figure
from evalgate_ui.forms import Form
from evalgate_ui.states import errors_shown


def try_response(form: Form[Any], project_forbidden: tuple[str, ...]) -> None:
    text = st.text_area("Response", key=form.key("response"), height=130)
    with st.expander("Latency, cost and tool calls", type="compact"):
        latency = st.text_input("Latency (ms)")
        cost = st.text_input("Cost (USD)")
        calls = st.text_input("Tool calls made", placeholder="Names, or JSON with arguments")
    # Leaving the box is what scores it. The button gives the pointer somewhere to go.
    st.button("Score it", icon=":material/bolt:")
    if not (text or calls):
        return
    with errors_shown():
        fields = form.fields()
        stand_ins = {name: fields[name].strip() or "Untitled" for name in ("name", "input")}
        case = Case.model_validate(fields | stand_ins | {"status": "draft"})
        if not case.has_check:
            st.info("This case has no check yet, so nothing can fail it.", icon=":material/info:")
        response = Response(text=text, **_measured(latency, cost, calls))
        result_detail(score(Attempt(case, response), project_forbidden), project_forbidden)


def _measured(latency: str, cost: str, calls: str) -> dict[str, Any]:
    try:
        return {
            "latency_ms": read_figure(latency, "latency_ms"),
            "cost_usd": read_figure(cost, "cost_usd"),
            "tool_calls": as_tool_calls(calls),
        }
    except ValueError as error:
        raise InputError(f"Latency, cost and tool calls: {error}.") from None
