"""Turns what Supabase's client raises into the store's errors."""

from collections.abc import Iterator
from contextlib import contextmanager

import httpx
from postgrest import APIError
from pydantic import ValidationError
from supabase_auth.errors import AuthError, AuthRetryableError

from evalgate_core.errors import EvalGateError
from evalgate_core.store import errors
from evalgate_core.wording import shorten

UNREACHABLE = "Supabase cannot be reached. Check the connection, then try again."
NOT_SUPABASE = (
    "Supabase did not accept the request. Check that SUPABASE_URL is the project's address "
    "and that SUPABASE_KEY is its publishable key."
)
BAD_CODE = "That code or link is wrong, used or expired. Ask for a new mail."

_ACCOUNT_MESSAGES = {
    "invalid_credentials": errors.WRONG_PASSWORD,
    "user_already_exists": errors.ACCOUNT_EXISTS,
    "email_exists": errors.ACCOUNT_EXISTS,
    "email_not_confirmed": "Confirm your email first: open the link in the mail from Supabase.",
    "email_address_not_authorized": (
        "Supabase's default mailer only writes to the project's team. The project's owner "
        "must set up SMTP, or turn off email confirmation."
    ),
    "signup_disabled": "This Supabase project does not allow new accounts.",
    "otp_expired": BAD_CODE,
    "bad_jwt": BAD_CODE,
    "invalid_jwt": BAD_CODE,
}


class TokenRefusedError(errors.SignedOutError):
    """The Data API refused an access token, which a new one may mend."""


@contextmanager
def translated() -> Iterator[None]:
    try:
        yield
    except APIError as error:
        raise _from_data_api(str(error.code or ""), error.message or "") from error
    except AuthError as error:
        raise _from_auth(error) from error
    except ValidationError as error:
        raise errors.UnavailableError(NOT_SUPABASE) from error
    except httpx.TimeoutException as error:
        raise errors.UnavailableError("Supabase took too long to answer. Try again.") from error
    except httpx.HTTPError as error:
        raise errors.InterruptedCallError(UNREACHABLE) from error


def refuse_rate_limit(response: httpx.Response) -> None:
    """A hook on every response, since the client's errors lose the status of some."""
    if response.status_code == httpx.codes.TOO_MANY_REQUESTS:
        raise errors.InterruptedCallError(
            "Supabase is limiting how often it may be asked. Wait a minute, then try again."
        )


def _from_data_api(code: str, message: str) -> EvalGateError:
    if code.startswith("PGRST30") or code == "401":
        return TokenRefusedError(errors.SIGN_IN_ENDED)
    if code in ("PGRST202", "42883"):
        return errors.SchemaError(f"The database lacks a patch from sql/: {message}")
    if code.startswith("PGRST00") or (len(code) == 3 and code.startswith("5")):
        return errors.InterruptedCallError(UNREACHABLE)
    return errors.from_sql(code, message)


def _from_auth(error: AuthError) -> EvalGateError:
    status = getattr(error, "status", None)
    if isinstance(error, AuthRetryableError):
        return errors.InterruptedCallError(UNREACHABLE)
    if known := _ACCOUNT_MESSAGES.get(error.code or ""):
        return errors.AccountError(known)
    if status is None or (status in (401, 404) and not error.code):
        return errors.UnavailableError(NOT_SUPABASE)
    kind = errors.UnavailableError if status >= 500 else errors.AccountError
    return kind(f"Supabase refused: {shorten(error.message, 300)}")
