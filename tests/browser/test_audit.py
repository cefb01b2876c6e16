"""The timeline."""

from zoneinfo import ZoneInfo

from playwright.sync_api import expect

from evalgate_core.demo.story import load_demo
from evalgate_core.domain.prompts import Prompt
from evalgate_core.spec_agent.saved import save_trace
from evalgate_core.store import audit, prompts
from tests.support.browser import choose, fill
from tests.support.spec_script import new_trace


def test_events_are_in_the_viewers_zone_filter_and_lead_to_their_report(app, open_page, session):
    load_demo(session)
    newest = audit.list_events(session).items[0]
    page = open_page(app, session, "/audit", timezone_id="Asia/Kolkata")
    rows = page.locator(".eg-timeline li")
    local = newest.created_at.astimezone(ZoneInfo("Asia/Kolkata"))
    expect(rows.first).to_contain_text(f"{local:%H:%M:%S} IST")
    expect(rows.first).to_contain_text("Block")
    expect(rows.first).to_contain_text("simulated")

    choose(page, "Kind", "Run")
    expect(rows.filter(has_not_text="Run decided")).to_have_count(0)
    fill(page, "Search", "no such name")
    expect(page.get_by_text("No event matches")).to_be_visible()
    fill(page, "Search", "")
    rows.first.get_by_role("link").click()
    page.wait_for_url(f"**/report?run={newest.entity_id}")
    expect(page.get_by_test_id("stMain")).to_contain_text("Block")


def test_a_spec_and_a_prompt_lead_to_their_pages_unless_deleted(app, open_page, session):
    version = prompts.create_prompt(session, Prompt(name="Bot"))
    prompts.delete_prompts(session, [version.id])
    trace = new_trace()
    save_trace(session, trace)
    page = open_page(app, session, "/audit")
    rows = page.locator(".eg-timeline li")
    link = rows.filter(has_text="Prompt created").get_by_role("link")
    expect(link).to_have_attribute("href", f"prompts?version={version.id}")
    expect(rows.filter(has_text="Prompt deleted").get_by_role("link")).to_have_count(0)
    rows.filter(has_text="Spec created").get_by_role("link").click()
    page.wait_for_url(f"**/spec-agent?run={trace.id}")
    expect(page.get_by_test_id("stMain")).to_contain_text(trace.idea)
