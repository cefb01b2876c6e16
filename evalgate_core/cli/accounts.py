"""`signup` and `reset-password`, and the sign-in that other commands use."""

import sys

import typer

from evalgate_core.errors import SettingsError
from evalgate_core.settings import Settings, load_settings
from evalgate_core.store import accounts
from evalgate_core.store.errors import AccountError
from evalgate_core.store.session import Session


def signup() -> None:
    """Create the account that EVALGATE_EMAIL and EVALGATE_PASSWORD name."""
    settings = load_settings()
    email = _email(settings)
    if session := accounts.sign_up(email, _password(settings, new=True), settings):
        typer.echo(f"Created the account {session.email}.", err=True)
    else:
        typer.echo(f"Open the link in the mail sent to {email}, then sign in.", err=True)


def reset_password() -> None:
    """Give the account EVALGATE_EMAIL the new password EVALGATE_PASSWORD.

    On Supabase, this mails a code and asks for it.
    """
    settings = load_settings()
    email, password = _email(settings), _password(settings, new=True)
    if settings.supabase:
        if not sys.stdin.isatty():
            raise SettingsError("On Supabase, reset a password in a terminal or in the app.")
        accounts.send_reset_mail(email, settings)
        code = typer.prompt("The code or link in the mail just sent", err=True)
        accounts.reset_with_code(email, code, password, settings)
    else:
        accounts.reset_as_owner(email, password, settings)
    typer.echo(f"Changed the password of {email}.", err=True)


def command_session() -> Session:
    """Signs in as the account that the settings name, or asks the terminal."""
    settings = load_settings()
    try:
        return accounts.sign_in(_email(settings), _password(settings), settings)
    except AccountError as error:
        where = "on Supabase" if settings.supabase else f"in {settings.home}"
        raise AccountError(
            f"{error} The accounts are {where}: `evalgate signup` makes one, "
            "and `evalgate reset-password` replaces a forgotten password."
        ) from None


def _email(settings: Settings) -> str:
    return settings.email or _ask("EVALGATE_EMAIL", "Email")


def _password(settings: Settings, *, new: bool = False) -> str:
    label = "New password" if new else "Password"
    return settings.password or _ask("EVALGATE_PASSWORD", label, secret=True, twice=new)


def _ask(setting: str, label: str, *, secret: bool = False, twice: bool = False) -> str:
    if not sys.stdin.isatty():
        raise SettingsError(f"{setting} is not set, and there is no terminal to ask.")
    return str(typer.prompt(label, hide_input=secret, confirmation_prompt=twice, err=True))
