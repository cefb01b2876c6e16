"""The guard, and signing up, in and out."""

import re
import sys
from uuid import uuid4

import httpx
from playwright.sync_api import expect

from evalgate_core.domain.cases import Case
from evalgate_core.store import accounts, cases
from evalgate_ui.links import ICONS
from tests.store.test_supabase_faults import EXPIRED, relay  # noqa: F401
from tests.support.browser import alert, click, field, fill, navigate, settle, sign_in, visit
from tests.support.store_fixtures import PASSWORD, account_env, new_account
from tests.support.tools import ROOT

NEW_PASSWORD = "another long secret"


def add_case(session, name):
    cases.create_case(session, Case(name=name, input="Hi", expected_keywords=["hello"]))


def account_menu(page, choice):
    page.get_by_test_id("stSidebar").get_by_role("button", name="Account").click()
    page.get_by_role("menuitem", name=choice).click()
    settle(page)


def create_account(page, email, repeated=PASSWORD):
    page.get_by_role("tab", name="Create account").click()
    expect(field(page, "Repeat password")).to_be_visible()
    field(page, "Email").fill(email)
    field(page, "Password").fill(PASSWORD)
    field(page, "Repeat password").fill(repeated)
    click(page, "Create account")


def expect_landing(page):
    expect(page.get_by_role("heading")).to_contain_text(["safe to release?", "How the gate works"])
    sidebar = page.get_by_test_id("stSidebar")
    expect(sidebar).to_be_hidden()
    expect(sidebar.locator("a, [data-testid=stElementContainer]")).to_have_count(0)


def test_every_deep_link_is_guarded_under_streamlit_run(start_app, open_page, session):
    command = [sys.executable, "-m", "streamlit", "run", ROOT / "Home.py", "--server.headless=true"]
    add_case(session, "Secret case")
    page = open_page(start_app([*command, "--server.port"]), path="/Registry")
    expect_landing(page)
    for name in list(ICONS)[1:]:
        visit(page, f"/{name.lower().replace(' ', '-')}")
        expect_landing(page)

    visit(page, "/registry?case=Secret+case")
    expect_landing(page)
    sign_in(page, session.email)
    expect(field(page, "Name")).to_have_value("Secret case")


def test_sign_up_refresh_and_sign_out(app, open_page):
    page = open_page(app)
    assert "img-src 'self'" in page.request.get("/run").headers["content-security-policy"]
    email = f"{uuid4().hex[:12]}@example.com"
    create_account(page, email, repeated="something else")
    expect(alert(page, "The two passwords differ")).to_be_visible()
    expect(field(page, "Email")).to_have_value(email)
    with page.expect_request("**/api/sign-in") as ticket:
        create_account(page, email)
    ticket.value.response()

    visit(page, "/audit")
    expect(page.get_by_test_id("stSidebar")).to_contain_text("My project")
    (cookie,) = (c for c in page.context.cookies() if c["name"].startswith("evalgate"))
    assert cookie["httpOnly"] and cookie["sameSite"] == "Lax"
    assert page.request.post("/api/sign-in", headers=ticket.value.headers).status == 403

    other_tab = page.context.new_page()
    visit(other_tab, "/")
    account_menu(page, "Sign out")
    expect_landing(page)
    navigate(other_tab, "Registry")
    expect_landing(other_tab)
    visit(page, "/registry")
    expect_landing(page)


def test_a_refresh_stays_signed_in_under_a_base_path(start_app, open_page, session):
    page = open_page(start_app(STREAMLIT_SERVER_BASE_URL_PATH="gate"), session, "/gate/audit")
    page.reload()
    expect(page.get_by_text("Nothing has happened yet")).to_be_visible()


def test_two_users_at_once_see_only_their_own(app, open_page, embedded_settings):
    users = {name: new_account(embedded_settings) for name in ("Ann's case", "Bob's case")}
    pages = {}
    for name, session in users.items():
        add_case(session, name)
        pages[name] = open_page(app, session, "/audit")
    for name, page in pages.items():
        page.reload()
        expect(page.locator(".eg-timeline strong")).to_have_text([name])
        expect(page.get_by_test_id("stSidebar")).to_contain_text(users[name].email)


def test_the_next_user_of_a_tab_gets_none_of_the_last_ones_edits(page, embedded_settings):
    visit(page, "/registry?new=1")
    fill(page, "Input", "Private words")
    account_menu(page, "Sign out")
    sign_in(page, new_account(embedded_settings).email)
    navigate(page, "Registry")
    click(page, "New case")
    expect(field(page, "Input")).to_have_value("")


def test_changing_the_password_signs_other_browsers_out(page, app, open_page, session):
    elsewhere = open_page(app, session, viewport={"width": 400, "height": 800})
    account_menu(page, "Change password")
    field(page, "New password").fill(NEW_PASSWORD)
    field(page, "Repeat new password").fill(NEW_PASSWORD)
    for current, message in (("not my password", "wrong"), (PASSWORD, "has been changed")):
        field(page, "Current password").fill(current)
        page.get_by_role("dialog").get_by_role("button", name="Change password").click()
        expect(alert(page, message)).to_be_visible()

    visit(elsewhere, "/")
    field(elsewhere, "Email").fill(session.email)
    field(elsewhere, "Password").fill(PASSWORD)
    click(elsewhere, "Sign in")
    expect(alert(elsewhere, "The email or password is wrong")).to_be_visible()
    sign_in(elsewhere, session.email, NEW_PASSWORD)


def test_an_outage_and_an_ended_sign_in_are_told_and_lose_no_edit(relay, start_app, open_page):  # noqa: F811
    session = new_account(relay.settings)
    page = open_page(start_app(**account_env(relay.settings, session)), session, "/registry?new=1")
    field(page, "Input").fill("Hi")
    field(page, "Expected keywords").fill("hello")

    relay.fault = lambda path: "unreachable"
    click(page, "Save case")
    expect(alert(page, "Supabase cannot be reached")).to_be_visible()
    navigate(page, "Audit")
    expect(alert(page, "Supabase cannot be reached")).to_be_visible()
    relay.fault = lambda path: None
    click(page, "Try again")
    expect(page.get_by_text("Nothing has happened yet")).to_be_visible()

    revoked = (400, b'{"error_code": "refresh_token_not_found", "msg": "Invalid Refresh Token"}')
    relay.fault = lambda path: revoked if "/token" in path else (401, EXPIRED)
    navigate(page, "Registry")
    expect(alert(page, "Your sign-in has ended")).to_be_visible()
    relay.fault = lambda path: None
    click(page, "Sign in")
    sign_in(page, session.email)
    click(page, "New case")
    click(page, "Save case")
    assert cases.find_case(session, "Hi").case.expected_keywords == ("hello",)


def test_supabase_confirmation_and_reset_by_mail(lite, start_app, open_page):
    settings = lite.settings(lite.confirming_url)
    app = start_app(SUPABASE_URL=settings.supabase.url, SUPABASE_KEY=settings.supabase.key)
    page = open_page(app)
    email = f"{uuid4().hex[:12]}@example.com"

    def follow_last_mail():
        """Lite's links name a site of its own, so only their query and outcome are used."""
        query = re.search(r"/verify\?(\S+)", lite.mails_to(email)[-1])[1]
        answer = httpx.get(f"{lite.confirming_url}/auth/v1/verify?{query}", trust_env=False)
        page.goto("about:blank")
        visit(page, f"/#{answer.headers['location'].partition('#')[2]}")

    create_account(page, email)
    expect(alert(page, "Check your mail")).to_contain_text(email)
    follow_last_mail()
    expect(alert(page, "Your email is confirmed")).to_be_visible()
    assert "access_token" not in page.url

    page.get_by_role("tab", name="Forgot password").click()
    expect(field(page, "Password")).to_have_count(0)
    field(page, "Email").fill(email)
    click(page, "Send a reset link")
    follow_last_mail()
    field(page, "New password").fill(NEW_PASSWORD)
    field(page, "Repeat new password").fill(NEW_PASSWORD)
    with page.expect_response("**/api/sign-in"):
        click(page, "Save and sign in")

    visit(page, "/")
    click(page, "Load demo data")
    navigate(page, "Registry")
    expect(page.get_by_text("All 12")).to_be_visible()
    assert cases.count_cases(accounts.sign_in(email, NEW_PASSWORD, settings)).active == 12
