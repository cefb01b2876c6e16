"""The prompt versions that match the search and filter, and what can be done to them."""

from collections.abc import Callable
from typing import Any, get_args

import streamlit as st

from evalgate_core.domain.cases import Status
from evalgate_core.store import prompts
from evalgate_core.store.prompts import StoredPrompt
from evalgate_core.store.session import Session
from evalgate_core.wording import count, quote, shorten
from evalgate_ui.forms import spelled
from evalgate_ui.links import go_to, link
from evalgate_ui.listing import (
    act,
    action_buttons,
    confirm_delete,
    filter_box,
    search_box,
    tick_table,
)
from evalgate_ui.session import current_session
from evalgate_ui.states import empty_state
from evalgate_ui.times import format_time


def version_table(session: Session) -> list[StoredPrompt]:
    """Returns the versions that are listed, newest first."""
    with st.container(horizontal=True):
        search = search_box("prompts", "Search names, labels, models and text")
        statuses = filter_box("prompts", "Status", get_args(Status), spelled)
    versions = prompts.list_prompts(session, search=search, statuses=statuses)
    if not versions:
        _nothing_found(bool(search or statuses))
        return []

    toolbar, outcome = st.container(horizontal=True), st.container()
    ticked = tick_table(
        [_row(stored) for stored in versions],
        "version",
        [str(stored.id) for stored in versions],
        Text=st.column_config.TextColumn(width=300),
    )
    with toolbar:
        action = _actions(session, [versions[row] for row in ticked])
    with outcome:
        action()
    return versions


def _actions(session: Session, ticked: list[StoredPrompt]) -> Callable[[], None]:
    archived = [stored for stored in ticked if stored.prompt.status == "archived"]
    drafts = [stored for stored in ticked if stored.prompt.status == "draft"]

    def duplicate() -> str:
        return f"Added {quote(prompts.duplicate_prompt(session, ticked[0].id).prompt.title)}."

    def set_status(verb: str, versions: list[StoredPrompt], status: Status) -> Callable[[], None]:
        def change() -> str:
            changed = prompts.set_prompt_status(session, [s.id for s in versions], status)
            return f"{verb} {count(changed, 'version')}."

        return lambda: act(change)

    def delete() -> str:
        deleted = prompts.delete_prompts(current_session(), [stored.id for stored in ticked])
        return f"Deleted {count(deleted, 'version')}."

    def ask_to_delete() -> None:
        confirm_delete(count(len(ticked), "version"), [s.prompt.title for s in ticked], delete)

    just_one = len(ticked) == 1
    return action_buttons(
        [
            (
                "Run",
                "play_arrow",
                just_one and not archived,
                lambda: go_to("Run", prompt=ticked[0].id),
            ),
            ("Duplicate", "content_copy", just_one, lambda: act(duplicate)),
            ("Activate", "check_circle", drafts, set_status("Activated", drafts, "active")),
            ("Archive", "archive", ticked != archived, set_status("Archived", ticked, "archived")),
            ("Restore", "unarchive", archived, set_status("Restored", archived, "active")),
            ("Delete", "delete", ticked, ask_to_delete),
        ]
    )


def _row(stored: StoredPrompt) -> dict[str, Any]:
    prompt = stored.prompt
    return {
        "Name": prompt.name,
        "Version": prompt.label,
        "Status": spelled(prompt.status),
        "Model": shorten(prompt.model),
        "Has run": "Yes" if stored.has_run else "No",
        "Text": shorten(prompt.text, 200),
        "Changed": format_time(stored.updated_at),
    }


def _nothing_found(is_filtered: bool) -> None:
    if is_filtered:
        empty_state(
            "No version matches", "Clear the search or the filter.", ":material/search_off:"
        )
        return
    with empty_state("No prompts yet", "A run tests one version of a prompt. Add the first."):
        link("Prompts", "Write a prompt", new=1)
        link("Home", "Load the demo on Home")
