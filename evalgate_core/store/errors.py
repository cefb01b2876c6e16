"""How the store fails, whichever transport reaches it."""

from evalgate_core.errors import EvalGateError, InputError


class StoreError(EvalGateError):
    """The database could not do what was asked."""


class UnavailableError(StoreError):
    """The database is unreachable, busy or out of space. Trying again later may work."""


class InterruptedCallError(UnavailableError):
    """A failure so brief that a call which is safe to repeat is repeated at once."""


class SchemaError(StoreError):
    """The database lacks a patch, or is newer than this code."""


class SignedOutError(StoreError):
    """The sign-in has ended, and the user must sign in again."""


class AccountError(InputError):
    """A sign-up, sign-in or change of password that was refused."""


class ConflictError(InputError):
    """The row changed since the user read it. Nothing was overwritten."""


class NotFoundError(InputError):
    """The row is gone, or was never this user's."""


WRONG_PASSWORD = "The email or password is wrong."
ACCOUNT_EXISTS = "An account with this email already exists. Sign in instead."
SIGN_IN_ENDED = "Your sign-in has ended. Sign in again; what you saved is still there."
DISK_FULL = "The database's disk is full, so this was not saved. Free some space and try again."


def from_sql(code: str, message: str) -> EvalGateError:
    """The error for a SQLSTATE. Messages that our own SQL raises are already written for users."""
    if kind := {"PT400": InputError, "PT404": NotFoundError, "PT409": ConflictError}.get(code):
        return kind(message)
    if code == "53100":
        return UnavailableError(DISK_FULL)
    if code == "57014":
        return UnavailableError("The database took too long, and changed nothing. Try again.")
    if code.startswith(("08", "40", "53", "57", "58")):
        return InterruptedCallError(f"The database is not available ({message}). Try again.")
    return StoreError(f"The database refused the request: {message} ({code}).")
