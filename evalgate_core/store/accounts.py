"""Signing up, in and out, on whichever database the settings name."""

import re
import sys

from evalgate_core.domain.fields import storable
from evalgate_core.settings import Endpoint, Settings, load_settings
from evalgate_core.store.errors import AccountError, SchemaError
from evalgate_core.store.patches import require_patches
from evalgate_core.store.session import Session
from evalgate_core.wording import quote

MIN_PASSWORD_LENGTH = 8
MAX_PASSWORD_BYTES = 72  # Supabase's limit.
MAX_EMAIL_LENGTH = 254


def sign_up(email: str, password: str, settings: Settings | None = None) -> Session | None:
    """None means that Supabase sent a confirmation mail: the user confirms, then signs in."""
    settings = settings or load_settings()
    email, password = _address(email), _new_password(password)
    if settings.supabase:
        from evalgate_core.store.supabase import transport as supabase

        session = supabase.sign_up(settings.supabase, email, password)
        return session and _with_project(session)
    from evalgate_core.store.embedded import transport

    return _with_project(transport.sign_up(settings.home, email, password))


def sign_in(email: str, password: str, settings: Settings | None = None) -> Session:
    settings = settings or load_settings()
    email, password = _address(email), storable(password)
    if not password:
        raise AccountError("Enter your password.")
    if settings.supabase:
        from evalgate_core.store.supabase import transport as supabase

        return _with_project(supabase.sign_in(settings.supabase, email, password))
    from evalgate_core.store.embedded import transport

    return _with_project(transport.sign_in(settings.home, email, password))


def sign_out(session: Session) -> None:
    session.end()


def change_password(session: Session, current: str, new: str) -> None:
    """This session stays signed in, and the account's others end."""
    session.set_password(storable(current), _new_password(new))


def resend_confirmation(email: str, settings: Settings | None = None) -> None:
    from evalgate_core.store.supabase import transport as supabase

    supabase.resend_confirmation(_mailing_project(settings), _address(email))


def send_reset_mail(
    email: str, settings: Settings | None = None, redirect_to: str | None = None
) -> None:
    """On Supabase only. It does not tell whether the address has an account."""
    from evalgate_core.store.supabase import transport as supabase

    supabase.send_reset_mail(_mailing_project(settings), _address(email), redirect_to)


def reset_with_code(email: str, code: str, new: str, settings: Settings | None = None) -> Session:
    """`code` is the code in the reset mail, its link, or the address or fragment that it leads to.

    Only a code needs the `email`.
    """
    from evalgate_core.store.supabase import transport as supabase

    project = _mailing_project(settings)
    return _with_project(
        supabase.reset_with_code(project, email.strip().lower(), storable(code), _new_password(new))
    )


def reset_as_owner(email: str, new: str, settings: Settings) -> None:
    """On the embedded database only, where whoever can open the data folder owns it."""
    from evalgate_core.store.embedded import passwords, server

    passwords.replace(server.server_at(settings.home), _address(email), _new_password(new))


def start_database(settings: Settings | None = None) -> None:
    """Starts the embedded database now, so that an install shows its progress in the terminal."""
    settings = settings or load_settings()
    if not settings.supabase:
        from evalgate_core.store.embedded.server import server_at

        with server_at(settings.home).transaction():
            pass


def close_database() -> None:
    """Runs by itself at exit. Call it where a signal may end the process first."""
    if server := sys.modules.get("evalgate_core.store.embedded.server"):
        server.close_servers()


def _with_project(session: Session) -> Session:
    try:
        applied = session.call_with_retries("applied_patches")
    except SchemaError:
        applied = []
    require_patches(applied)
    session.call_with_retries("open_project")
    return session


def _mailing_project(settings: Settings | None) -> Endpoint:
    if project := (settings or load_settings()).supabase:
        return project
    raise AccountError(
        "The embedded database sends no mail. On its machine, run: evalgate reset-password"
    )


def _address(email: str) -> str:
    email = storable(email).strip().lower()
    if not email:
        raise AccountError("Enter your email address.")
    fits = len(email) <= MAX_EMAIL_LENGTH and email.isprintable()
    if not (fits and re.fullmatch(r"[^@\s]+@[^@\s]+", email)):
        raise AccountError(f"{quote(email)} is not an email address.")
    return email


def _new_password(password: str) -> str:
    password = storable(password)
    if len(password) < MIN_PASSWORD_LENGTH:
        raise AccountError(f"A password needs at least {MIN_PASSWORD_LENGTH} characters.")
    if len(password.encode()) > MAX_PASSWORD_BYTES:
        raise AccountError(f"A password may be at most {MAX_PASSWORD_BYTES} bytes long.")
    return password
