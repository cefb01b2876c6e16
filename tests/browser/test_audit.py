"""The timeline."""

from zoneinfo import ZoneInfo

from playwright.sync_api import expect

from evalgate_core.demo.story import load_demo
from evalgate_core.store import audit
from tests.support.browser import choose, fill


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
