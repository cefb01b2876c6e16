"""Who may call which endpoint. Only the operator's settings can name one."""

from typing import TYPE_CHECKING, Literal

from evalgate_core.errors import SettingsError
from evalgate_core.settings import load_settings

if TYPE_CHECKING:
    from evalgate_core.models.endpoint import Endpoint

Role = Literal["model", "judge"]


def why_unavailable(role: Role, email: str | None) -> str | None:
    """None if the account may call the endpoint.

    A command passes no email: whoever runs it holds the key already.
    """
    settings = load_settings()
    if getattr(settings, role) is None:
        return (
            "No model endpoint is configured. Set EVALGATE_MODEL_URL, and EVALGATE_MODEL_KEY if "
            "it needs one, in the environment or in .streamlit/secrets.toml."
        )
    if email is not None and not settings.may_use_models(email):
        return (
            "Your account may not use this installation's model key. "
            "Ask its operator to add your email address to EVALGATE_MODEL_USERS."
        )
    return None


def open_endpoint(role: Role, email: str | None) -> "Endpoint":
    from evalgate_core.models.endpoint import Endpoint

    if reason := why_unavailable(role, email):
        raise SettingsError(reason)
    settings = load_settings()
    address = getattr(settings, role)
    return Endpoint(address.url, address.key, settings.model_timeout)
