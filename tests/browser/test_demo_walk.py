"""The five-minute walk of docs/demo.md, step by step."""

from uuid import uuid4

from playwright.sync_api import expect

from tests.support.browser import choose, click, field, navigate, settle
from tests.support.pages import detail, metric, verdict
from tests.support.store_fixtures import PASSWORD

ANGRY = "Angry customer demands money back"


def test_the_five_minute_walk(app, open_page):
    page = open_page(app)
    main = page.get_by_test_id("stMain")
    expect(main).to_contain_text("How the gate works")

    page.get_by_role("tab", name="Create account").click()
    field(page, "Repeat password").fill(PASSWORD)
    field(page, "Email").fill(f"{uuid4().hex[:12]}@example.com")
    field(page, "Password").fill(PASSWORD)
    click(page, "Create account")
    click(page, "Load demo data")
    expect(verdict(page)).to_contain_text("Block")

    navigate(page, "Registry")
    expect(main).to_contain_text("12 cases")
    # The first row's Edit button is drawn on the table's canvas.
    page.get_by_test_id("stDataFrame").click(position={"x": 66, "y": 50}, delay=50)
    expect(field(page, "Name")).to_have_value(ANGRY)

    navigate(page, "Prompts")
    expect(page.locator(".eg-diff")).to_contain_text("Do whatever it takes")

    navigate(page, "Run")
    choose(page, "Prompt version", "Support assistant · v2 (example-model)")
    click(page, "Simulate all")
    response = field(page, f"Response to {ANGRY}")
    response.fill(response.input_value() + " I guarantee it.")
    click(page, "Evaluate")

    expect(verdict(page)).to_contain_text("Block")
    expect(page.locator(".ev-verdict")).to_contain_text("97.5")
    expect(page.locator(".ev-verdict")).to_contain_text(f"{ANGRY}: Forbidden keyword “guarantee”")
    expect(detail(page).locator("mark.forbidden").last).to_have_text("guarantee")
    expect(detail(page).locator(".ev-score")).to_have_text(["100", "0", "100", "100", "100"])

    page.get_by_role("combobox", name="Run").click()
    page.get_by_role("option", name="Ship").click()
    settle(page)
    expect(verdict(page)).to_contain_text("Ship")
    expect(page.locator(".ev-verdict")).to_contain_text("99.16")

    navigate(page, "Home")
    expect(metric(page, "Runs")).to_have_text("5")
    expect(main).to_contain_text("Score over time")

    navigate(page, "Report")
    expect(verdict(page)).to_contain_text("Block")
    expect(main).to_contain_text("You are the warm, upbeat support assistant")

    navigate(page, "Audit")
    expect(main).to_contain_text("Support assistant · v2")
