"""Writing, versioning and comparing prompts."""

from playwright.sync_api import expect

from evalgate_core.demo.story import load_demo
from evalgate_core.domain.prompts import Prompt
from evalgate_core.store import prompts
from tests.support.browser import HOSTILE, alert, click, field, select_row, visit


def test_a_prompt_with_tools_is_written_duplicated_archived_and_deleted(app, open_page, session):
    page = open_page(app, session, "/prompts")
    click(page, "New prompt")
    field(page, "Name").fill("Support")
    field(page, "Prompt text").fill("Be brief.")
    page.get_by_text("Tools", exact=True).click()
    field(page, "Tool declarations").fill('[{"type": "function"}]')
    click(page, "Save prompt")
    expect(alert(page, "tool 1 has no name")).to_be_visible()
    field(page, "Tool declarations").fill('[{"function": {"name": "refund"}}]')
    click(page, "Save prompt")
    (stored,) = prompts.list_prompts(session)
    tools = [{"function": {"name": "refund"}}]
    assert stored.prompt == Prompt(name="Support", text="Be brief.", tools=tools)

    def after(row, button):
        select_row(page, row)
        click(page, button)
        return {s.prompt.label: s.prompt.status for s in prompts.list_prompts(session)}

    assert after(0, "Duplicate") == {"v2": "draft", "v1": "active"}
    assert after(1, "Archive") == {"v2": "draft", "v1": "archived"}
    assert after(1, "Restore") == {"v2": "draft", "v1": "active"}
    assert len(after(0, "Delete")) == 2
    click(page, "Delete 1 version")
    assert [s.prompt.label for s in prompts.list_prompts(session)] == ["v1"]


def test_editing_a_version_that_has_run_saves_a_new_one(app, open_page, session):
    load_demo(session)
    ran = prompts.list_prompts(session)[0]
    page = open_page(app, session, f"/prompts?version={ran.id}")
    field(page, "Prompt text").fill(f"{ran.prompt.text.rstrip()}\n{HOSTILE}")
    click(page, "Save prompt")

    expect(alert(page, "as the new version")).to_contain_text("v3")
    expect(page.locator(".eg-diff .added")).to_have_text([HOSTILE])
    assert prompts.get_prompt(session, ran.id).prompt == ran.prompt


def test_markup_in_a_prompt_stays_text_and_a_bad_link_is_explained(app, open_page, session):
    stored = prompts.create_prompt(session, Prompt(name=HOSTILE, label=HOSTILE, model=HOSTILE))
    prompts.create_prompt(session, Prompt(name=HOSTILE))
    page = open_page(app, session, "/prompts")
    expect(page.locator(".eg-diff .removed")).to_have_text([HOSTILE])
    visit(page, f"/prompts?version={stored.id}")
    expect(page.get_by_test_id("stMain")).to_contain_text(stored.prompt.title)
    visit(page, "/prompts?version=nonsense")
    expect(page.get_by_text("No such prompt version")).to_be_visible()
