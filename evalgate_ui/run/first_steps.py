"""What Run shows until the project has both a case and a prompt version that can run."""

import streamlit as st

from evalgate_core.domain.prompts import Prompt
from evalgate_core.store.prompts import ensure_prompt, list_prompts, set_prompt_status
from evalgate_core.store.session import Session
from evalgate_ui.links import link
from evalgate_ui.states import empty_state


def nothing_to_run(session: Session, *, has_cases: bool, has_versions: bool) -> None:
    if not has_cases:
        with empty_state("Nothing to run yet", "A run needs at least one active test case."):
            link("Registry", "Add test cases")
            if not has_versions:
                link("Home", "Load the demo from the dashboard")
        return
    advice = "A run records the prompt that it tests. If you have only responses, go on without."
    with empty_state("No prompt version to run", advice):
        link("Prompts", "Add a prompt version", new=1)
        st.button("Go on without a prompt", on_click=_use_unspecified, args=(session,))


def _use_unspecified(session: Session) -> None:
    unspecified = Prompt()
    archived = list_prompts(session, search=unspecified.name, statuses=("archived",))
    same = (unspecified.title, unspecified.text)
    if ids := [row.id for row in archived if (row.prompt.title, row.prompt.text) == same]:
        set_prompt_status(session, ids, "active")
    ensure_prompt(session, unspecified)
