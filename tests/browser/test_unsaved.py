"""Edits to a case, a prompt or the project's keywords are never dropped without asking."""

import pytest
from playwright.sync_api import expect

from evalgate_core.domain.cases import Case
from evalgate_core.domain.prompts import Prompt
from evalgate_core.store import cases, prompts
from tests.support.browser import HOSTILE, choose, click, field, navigate
from tests.support.pages import follow

_WOULD_ASK = "!dispatchEvent(new Event('beforeunload', {cancelable: true}))"


@pytest.fixture
def version(session):
    cases.create_case(session, Case(name="Refund", input="May I?", expected_keywords=["yes"]))
    return prompts.create_prompt(session, Prompt(name="Bot", text="Be brief."))


@pytest.mark.parametrize(
    ("address", "label", "way_back", "save"),
    [
        ("/registry?case=Refund", "Input", "Refund", "Save case"),
        ("/prompts?version={id}", "Prompt text", "Bot · v1", "Save prompt"),
        ("/registry?view=Project+keywords", "Forbidden in every case", "keywords", "Save keywords"),
    ],
)
def test_the_browser_asks_from_the_first_key_until_the_save(
    open_page, app, session, version, address, label, way_back, save
):
    page = open_page(app, session, address.format(id=version.id))
    field(page, label).click()
    assert not page.evaluate(_WOULD_ASK)

    field(page, label).fill("still typing")
    with page.expect_event("dialog") as asked:
        page.evaluate("void setTimeout(() => location.reload())")
    assert asked.value.type == "beforeunload"
    asked.value.dismiss()

    navigate(page, "Run")
    expect(page.get_by_text("Runs use what was last saved.")).to_be_visible()
    page.wait_for_function(_WOULD_ASK)
    follow(page, way_back)
    expect(field(page, label)).to_have_value("still typing")
    click(page, save)
    page.wait_for_function(f"!{_WOULD_ASK}")


def test_a_changed_choice_counts_until_it_is_cancelled(open_page, app, session):
    version = prompts.create_prompt(session, Prompt(name=HOSTILE))
    page = open_page(app, session, f"/prompts?version={version.id}")
    choose(page, "Status", "Archived")
    page.wait_for_function(_WOULD_ASK)
    navigate(page, "Registry")
    follow(page, HOSTILE[:30])
    click(page, "Cancel")
    page.wait_for_function(f"!{_WOULD_ASK}")
    expect(page.get_by_text("Unsaved changes")).to_have_count(0)
