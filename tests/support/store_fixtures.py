"""Real databases for tests: one embedded PostgreSQL a process, and a fresh account a test."""

from uuid import uuid4

import pytest

PASSWORD = "correct horse battery"


def new_account(settings):
    from evalgate_core.store import accounts

    return accounts.sign_up(f"{uuid4().hex[:12]}@example.com", PASSWORD, settings)


def account_env(settings, session):
    """The environment in which a command or the app uses this database and account."""
    return {
        "EVALGATE_HOME": str(settings.home),
        "SUPABASE_URL": settings.supabase.url if settings.supabase else "",
        "SUPABASE_KEY": settings.supabase.key if settings.supabase else "",
        "EVALGATE_EMAIL": session.email,
        "EVALGATE_PASSWORD": PASSWORD,
    }


@pytest.fixture(scope="session")
def embedded_settings(tmp_path_factory):
    from evalgate_core.settings import Settings
    from evalgate_core.store import accounts
    from evalgate_core.store.embedded.server import server_at

    settings = Settings(home=tmp_path_factory.mktemp("database") / "a home")
    accounts.start_database(settings)
    yield settings
    server_at(settings.home).close()


@pytest.fixture
def own_settings(tmp_path):
    """A database that only this test uses, in a folder that is closed to other accounts."""
    from evalgate_core.settings import Settings
    from evalgate_core.store.embedded.server import server_at

    tmp_path.chmod(0o700)
    settings = Settings(home=tmp_path / "a home")
    yield settings
    server_at(settings.home).close()


@pytest.fixture
def session(embedded_settings):
    """A new account on the embedded database."""
    return new_account(embedded_settings)


@pytest.fixture
def session_env(embedded_settings, session):
    return account_env(embedded_settings, session)


@pytest.fixture(params=["embedded", "supabase"])
def any_settings(request):
    return request.getfixturevalue(f"{request.param}_settings")


@pytest.fixture
def any_session(any_settings):
    """A new account, once on each transport."""
    return new_account(any_settings)
