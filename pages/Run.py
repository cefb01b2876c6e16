"""Choose a prompt version and cases, supply the responses, and evaluate them."""

import streamlit as st

from evalgate_core.store.cases import ACTIVE_CASES, case_names
from evalgate_core.store.prompts import list_prompts
from evalgate_ui.evidence.runs import named_run
from evalgate_ui.forms import unsaved_notice
from evalgate_ui.run import choices
from evalgate_ui.run.again import open_run_again, run_again_notice
from evalgate_ui.run.editor import copyable
from evalgate_ui.run.edits import save_edits
from evalgate_ui.run.first_steps import nothing_to_run
from evalgate_ui.run.journal import keep_journal
from evalgate_ui.run.paste import paste_panel
from evalgate_ui.run.setup import RunSetup
from evalgate_ui.session import current_session
from evalgate_ui.states import empty_state, page_header

session = current_session()
save_edits()
page_header("Run", "Score one prompt version's responses, and get the release decision.")
with st.container(key="unseen_journal"):
    keep_journal(session)
unsaved_notice()

versions = list_prompts(session, statuses=("active", "draft"))
active = case_names(session, ACTIVE_CASES)
if not versions or not active:
    nothing_to_run(session, has_cases=bool(active), has_versions=bool(versions))
    st.stop()

if earlier := named_run(session, "again"):
    open_run_again(session, earlier.id, active)
    del st.query_params["again"]

with st.container(border=True):
    with st.container(horizontal=True):
        version = choices.choose_prompt(versions)
        scope = choices.choose_scope()
        gate = choices.choose_gate()
    case_ids = choices.choose_cases(session, scope, active)
    if version.prompt.text:
        copyable(version.prompt.text)

if not case_ids:
    empty_state("No cases chosen", "Pick at least one case above, or choose all active cases.")
    st.stop()

setup = RunSetup(session, version, case_ids, gate, active_cases=len(active))
with st.container():
    run_again_notice(setup)
source = choices.choose_source(session)
if source == choices.UPLOAD:
    from evalgate_ui.imports.responses import upload_responses_panel

    upload_responses_panel(setup)
elif source == choices.LIVE:
    from evalgate_ui.live.panel import live_panel

    live_panel(setup)
else:
    paste_panel(setup)
