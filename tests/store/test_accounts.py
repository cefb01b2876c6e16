import re
from concurrent.futures import ThreadPoolExecutor
from uuid import uuid4

import httpx
import pytest

from evalgate_core.store import accounts, cases, projects
from evalgate_core.store.embedded.passwords import FREE_ATTEMPTS
from evalgate_core.store.errors import AccountError, SchemaError, SignedOutError
from tests.store.examples import case
from tests.support.store_fixtures import PASSWORD, account_env, new_account
from tests.support.tools import evalgate

NEW_PASSWORD = "a different phrase"


@pytest.fixture
def email():
    return f"{uuid4().hex[:12]}@example.com"


def link_in(mail):
    return re.search(r"http://\S+", mail)[0]


def follow(link, url):
    """Opens a mail's link on the test server, and returns where it leads."""
    return httpx.get(f"{url}/auth/v1/verify?{link.partition('?')[2]}").headers["location"]


def test_an_account_gets_one_project_and_finds_it_again(any_settings, any_session):
    project = projects.get_project(any_session)
    again = accounts.sign_in(f" {any_session.email.upper()} ", PASSWORD, any_settings)
    assert (again.user_id, projects.get_project(again)) == (any_session.user_id, project)


def test_a_wrong_password_and_an_unknown_address_read_alike(any_settings, any_session, email):
    for address in (any_session.email, email):
        with pytest.raises(AccountError, match="email or password is wrong"):
            accounts.sign_in(address, "not the password", any_settings)


def test_an_address_signs_up_once(any_settings, any_session):
    with pytest.raises(AccountError, match="already exists"):
        accounts.sign_up(any_session.email, NEW_PASSWORD, any_settings)


@pytest.mark.parametrize(
    ("address", "password", "cause"),
    [
        ("", PASSWORD, "Enter your email"),
        ("nobody", PASSWORD, "not an email address"),
        ("a\x00@example.com", PASSWORD, "not an email address"),
        ("a@example.com", "short", "at least 8"),
        ("a@example.com", "é" * 37, "at most 72 bytes"),
    ],
)
def test_a_bad_sign_up_names_its_cause(embedded_settings, address, password, cause):
    with pytest.raises(AccountError, match=cause):
        accounts.sign_up(address, password, embedded_settings)


def test_signing_out_ends_that_sign_in_only(any_settings, any_session):
    other = accounts.sign_in(any_session.email, PASSWORD, any_settings)
    accounts.sign_out(any_session)
    with pytest.raises(SignedOutError):
        cases.count_cases(any_session)
    assert cases.count_cases(other).total == 0


def test_changing_the_password_needs_the_current_one(any_settings, any_session):
    with pytest.raises(AccountError, match="wrong"):
        accounts.change_password(any_session, "not the password", NEW_PASSWORD)
    accounts.change_password(any_session, PASSWORD, NEW_PASSWORD)
    cases.create_case(any_session, case())
    with pytest.raises(AccountError):
        accounts.sign_in(any_session.email, PASSWORD, any_settings)
    assert cases.count_cases(accounts.sign_in(any_session.email, NEW_PASSWORD, any_settings)).total


def test_repeated_wrong_passwords_must_wait_even_when_sent_at_once(embedded_settings, session):
    def guess(password):
        with pytest.raises(AccountError) as refusal:
            accounts.sign_in(session.email, password, embedded_settings)
        return str(refusal.value)

    with ThreadPoolExecutor(8) as guesses:
        answers = list(guesses.map(guess, ["not the password"] * 8))
    assert sum("is wrong" in answer for answer in answers) == FREE_ATTEMPTS
    assert re.match(r"Too many wrong passwords. Try again in \d+ seconds", guess(PASSWORD))
    with session.server.transaction() as owner:
        owner.execute("update auth.sign_in_attempts set wait_until = now()")
    assert accounts.sign_in(session.email, PASSWORD, embedded_settings).user_id == session.user_id


def test_the_owner_resets_a_forgotten_password(embedded_settings, session, session_env):
    done = evalgate("reset-password", env=session_env | {"EVALGATE_PASSWORD": NEW_PASSWORD})
    assert done.returncode == 0, done.stderr
    with pytest.raises(SignedOutError):
        cases.count_cases(session)
    assert (
        accounts.sign_in(session.email, NEW_PASSWORD, embedded_settings).user_id == session.user_id
    )
    with pytest.raises(AccountError, match="has no account"):
        accounts.reset_as_owner("unknown@example.com", NEW_PASSWORD, embedded_settings)


def test_the_signup_command(any_settings, any_session, email):
    env = account_env(any_settings, any_session) | {"EVALGATE_EMAIL": email}
    first, second = evalgate("signup", env=env), evalgate("signup", env=env)
    assert (first.returncode, second.returncode) == (0, 2), first.stderr
    assert "already exists" in second.stderr
    assert accounts.sign_in(email, PASSWORD, any_settings).email == email


def test_a_command_with_no_account_and_no_terminal_names_the_setting(session_env):
    done = evalgate("signup", env=session_env | {"EVALGATE_PASSWORD": ""})
    assert (done.returncode, "EVALGATE_PASSWORD is not set" in done.stderr) == (2, True)


def test_supabase_confirms_an_address_by_mail(lite, email):
    settings = lite.settings(lite.confirming_url)
    assert accounts.sign_up(email, PASSWORD, settings) is None
    with pytest.raises(AccountError, match="Confirm your email"):
        accounts.sign_in(email, PASSWORD, settings)
    follow(link_in(lite.mails_to(email)[-1]), lite.confirming_url)
    assert projects.get_project(accounts.sign_in(email, PASSWORD, settings)).name == "My project"
    with pytest.raises(AccountError, match="already exists"):
        accounts.sign_up(email, PASSWORD, settings)


@pytest.mark.parametrize("given", ["code", "link", "landing address"])
def test_supabase_resets_a_password_by_mail(lite, supabase_settings, given):
    email = new_account(supabase_settings).email
    accounts.send_reset_mail(email, supabase_settings)
    mail = lite.mails_to(email)[-1]
    code = re.search(r"(?<!\S)\d{6}\b", mail)[0] if given == "code" else link_in(mail)
    if given == "landing address":
        code = follow(code, lite.url)
    for wrong in ("000000", "#access_token=nonsense"):
        with pytest.raises(AccountError, match="wrong, used or expired"):
            accounts.reset_with_code(email, wrong, NEW_PASSWORD, supabase_settings)
    accounts.reset_with_code(email, code, NEW_PASSWORD, supabase_settings)
    assert accounts.sign_in(email, NEW_PASSWORD, supabase_settings).email == email


@pytest.mark.parametrize(
    ("remove", "put_back", "named"),
    [
        (
            "delete from evalgate.patches where number = 10",
            "insert into evalgate.patches values (10, 'backup')",
            "lacks 010_backup.sql",
        ),
        (
            "alter function applied_patches rename to hidden",
            "alter function hidden rename to applied_patches",
            "lacks 001_projects.sql, 002",
        ),
    ],
    ids=["the last", "all"],
)
def test_supabase_names_the_missing_patches(lite, supabase_settings, remove, put_back, named):
    lite.sql(remove)
    try:
        with pytest.raises(SchemaError, match=named):
            new_account(supabase_settings)
    finally:
        lite.sql(put_back)
