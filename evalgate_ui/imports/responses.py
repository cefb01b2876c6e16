"""Run's upload. Its responses are scored as they are, and pasted drafts are never touched."""

import streamlit as st

from evalgate_core.domain.responses import Response
from evalgate_core.domain.runs import Attempt
from evalgate_core.files.export import responses_template
from evalgate_core.files.responses import RESPONSE_FILE_COLUMNS, attempts_for, read_responses
from evalgate_core.files.rows import Findings
from evalgate_core.files.source import Source
from evalgate_core.wording import count, dollars, milliseconds, quote, shorten, some
from evalgate_ui.imports.intake import (
    PREVIEW_ROWS,
    Intake,
    show_findings,
    show_problems,
    show_table,
    template_button,
)
from evalgate_ui.run.readiness import warn_of_missing_figures
from evalgate_ui.run.setup import RunSetup, finish_run
from evalgate_ui.states import errors_shown
from evalgate_ui.text import escape


def upload_responses_panel(setup: RunSetup) -> None:
    intake = Intake("response-upload")
    with errors_shown():
        if source := intake.ask("A file with a response column, and each case's name or input"):
            _review(setup, intake, source)
        else:
            template_button(
                "responses.csv", lambda: responses_template(row.case for row in setup.cases)
            )


def _review(setup: RunSetup, intake: Intake, source: Source) -> None:
    cases = [stored.case for stored in setup.cases]
    joined_on = hash(tuple((stored.id, stored.revision) for stored in setup.cases))
    file = intake.read(lambda choices: read_responses(source, cases, choices), joined_on)
    intake.map_columns(file.headers, RESPONSE_FILE_COLUMNS)
    if file.findings.problems:
        show_problems(file.findings.problems, "Nothing is scored until then.")
        return

    st.markdown(f"**Responses for {len(file.responses):,} of {count(len(cases), 'case')}.**")
    show_findings(file.findings, file.peer)
    if not file.responses:
        return
    if missing := [quote(case.name) for case in cases if case.name not in file.responses]:
        st.warning(
            escape(f"A case with no response is an error result, and scores 0: {some(missing)}."),
            icon=":material/warning:",
        )
    attempts = attempts_for(cases, file.responses)
    rows = [_preview(case.name, response) for case, response, _ in attempts[:PREVIEW_ROWS]]
    used = {column for row in rows for column, cell in row.items() if cell}
    show_table([{c: cell for c, cell in row.items() if c in used} for row in rows], len(attempts))
    with st.bottom:
        _evaluation_bar(setup, attempts, file.findings, len(file.responses))


def _evaluation_bar(
    setup: RunSetup, attempts: list[Attempt], findings: Findings, answered: int
) -> None:
    messages = st.container()
    with st.container(horizontal=True, vertical_alignment="center"):
        asked = st.button(
            f"Evaluate {count(len(setup.cases), 'case')}",
            type="primary",
            key="evaluate-upload",
            icon=":material/play_arrow:",
        )
        st.caption(f"{answered:,} of {count(len(setup.cases), 'case')} answered.", width="stretch")
        st.caption("Model that wrote them", width="content")
        model = st.text_input(
            "Model that wrote them",
            setup.prompt.prompt.model,
            placeholder="Optional",
            label_visibility="collapsed",
            max_chars=200,
            width=380,
        )
    with messages:
        for hold in findings.holds:
            st.warning(escape(f"This holds the run: {hold}"), icon=":material/front_hand:")
        warn_of_missing_figures(attempts)
        if asked:
            finish_run(
                setup.written_by(model.strip()),
                attempts,
                "uploaded",
                holds=findings.holds,
                notes=findings.report_notes,
            )


def _preview(name: str, response: Response) -> dict[str, str]:
    return {
        "Case": name,
        "Trial": str(response.trial) if response.trial > 1 else "",
        "Latency": "" if response.latency_ms is None else milliseconds(response.latency_ms),
        "Cost": "" if response.cost_usd is None else dollars(response.cost_usd),
        "Error": shorten(response.error or ""),
        "Tool calls": shorten(", ".join(map(str, response.tool_calls))),
        "Simulated": ", ".join(response.simulated),
        "Response": shorten(response.text, 300),
    }
