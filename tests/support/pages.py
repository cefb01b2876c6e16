"""Steps on the pages that show runs."""

from tests.support.browser import settle


def open_tab(page, title):
    page.get_by_role("tab", name=title).click()
    settle(page)


def show(page, outcome):
    page.get_by_role("radio", name=outcome, exact=True).click()
    settle(page)


def follow(page, label):
    page.get_by_test_id("stMain").get_by_role("link", name=label).click()
    settle(page)


def click_mark(page, card, nth=0, kind="rect"):
    """Clicks a bar, cell or (`kind="symbol"`) point of the chart in the card of that title."""
    panel = page.get_by_test_id("stCard").filter(has_text=card)
    panel.locator(f".mark-{kind}.role-mark path").nth(nth).click(force=True)
    page.wait_for_url("**/results?*")
    settle(page)


def click_row(page, row):
    """Clicks in the second column of a table, which is drawn on a canvas."""
    table = page.get_by_test_id("stDataFrame")
    table.click(position={"x": 200, "y": 50 + 30 * row}, delay=50)


def cells(page, column):
    """A column of the table, from the text that it keeps for screen readers."""
    return page.locator(f"[data-testid^=glide-cell-{column}-]")


def detail(page):
    return page.locator(".ev-result")


def verdict(page):
    return page.locator(".ev-headline")


def metric(page, label):
    return page.get_by_test_id("stMetric").filter(has_text=label).get_by_test_id("stMetricValue")
