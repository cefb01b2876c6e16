"""Registry's import: what was understood, what it would do, and then all of it or nothing."""

import streamlit as st

from evalgate_core.domain.cases import Case
from evalgate_core.files.cases import CaseFile, read_cases
from evalgate_core.files.changes import ImportPlan, plan_import
from evalgate_core.files.columns import CASE_COLUMNS, COLUMNS, ColumnChoices
from evalgate_core.files.export import cases_template, cell_text
from evalgate_core.files.source import Source
from evalgate_core.store.cases import case_names, get_cases, import_cases
from evalgate_core.store.errors import ConflictError
from evalgate_core.store.session import Session
from evalgate_core.wording import count, shorten
from evalgate_ui import url
from evalgate_ui.imports.intake import (
    PREVIEW_ROWS,
    Intake,
    show_findings,
    show_problems,
    show_table,
    template_button,
)
from evalgate_ui.states import errors_shown, flash

_CELL_LENGTH = 300


def import_cases_panel(session: Session) -> None:
    intake = Intake("case-import")
    with errors_shown():
        if source := intake.ask("A file of cases: ours, or promptfoo, DeepEval or OpenAI tests"):
            _review(session, intake, source)
        else:
            template_button("cases.csv", cases_template)


def _review(session: Session, intake: Intake, source: Source) -> None:
    def read(choices: ColumnChoices) -> tuple[CaseFile, ImportPlan]:
        file = read_cases(source, choices, set(case_names(session).values()))
        return file, _plan(session, file)

    file, plan = intake.read(read)
    intake.map_columns(file.headers, COLUMNS)
    if problems := file.findings.problems + plan.problems:
        show_problems(problems, "Nothing is imported until then.")
        show_findings(file.findings, file.peer)
        return

    st.markdown(
        f"**{len(plan.added):,} to add, {len(plan.changed):,} to change, "
        f"{plan.unchanged:,} already the same.**"
    )
    show_findings(file.findings, file.peer)
    if file.responses:
        st.caption("The file's responses are not imported. To score them, upload it on Run.")
    _show_plan(plan)
    cases = plan.cases_to_write
    if cases and st.button(f"Import {count(len(cases), 'case')}", type="primary"):
        intake.read_again()
        if _plan(session, file) != plan:
            st.button("Show the new preview")
            raise ConflictError("The registry changed after this preview. Nothing was imported.")
        done = import_cases(session, cases)
        intake.clear()
        changed = f" and changed {done.updated:,}" if done.updated else ""
        flash(f"Added {count(done.added, 'case')}{changed}.")
        url.write(view=None)
        st.rerun()


def _plan(session: Session, file: CaseFile) -> ImportPlan:
    names = {case.name for case in file.cases}
    known = [case_id for case_id, name in case_names(session).items() if name in names]
    return plan_import(file, (stored.case for stored in get_cases(session, known)))


def _show_plan(plan: ImportPlan) -> None:
    if plan.changed:
        st.caption("To change")
        rows = [
            {
                "Case": change.before.name,
                "Column": column,
                "Now": _cell(change.before, column),
                "After the import": _cell(change.after, column),
            }
            for change in plan.changed[:PREVIEW_ROWS]
            for column in change.columns
        ]
        show_table(rows, sum(len(change.columns) for change in plan.changed))
    if shown := plan.added[:PREVIEW_ROWS]:
        st.caption("To add")
        given = {name for case in shown for name in case.model_dump(exclude_defaults=True)}
        columns = [column for column in CASE_COLUMNS if column in given]
        show_table([{c: _cell(case, c) for c in columns} for case in shown], len(plan.added))


def _cell(case: Case, column: str) -> str:
    return shorten(cell_text(case.model_dump(mode="json", include={column})[column]), _CELL_LENGTH)
