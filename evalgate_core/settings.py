"""Every setting, read from the environment or else from `.streamlit/secrets.toml`."""

import base64
import json
import math
import os
import tomllib
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import urlsplit

from evalgate_core.errors import SettingsError

SECRETS_FILE = Path(".streamlit", "secrets.toml")
DEFAULT_MODEL_TIMEOUT = 120.0


@dataclass(frozen=True)
class Endpoint:
    """A service's address and key. The key stays out of `repr`, and so out of logs."""

    url: str
    key: str = field(default="", repr=False)


@dataclass(frozen=True)
class Settings:
    """Without `supabase`, data lives in the embedded database in `home`."""

    home: Path
    supabase: Endpoint | None = None
    email: str | None = None
    password: str | None = field(default=None, repr=False)
    model: Endpoint | None = None
    judge: Endpoint | None = None
    model_users: frozenset[str] = frozenset()
    model_timeout: float = DEFAULT_MODEL_TIMEOUT

    def may_use_models(self, email: str) -> bool:
        """On Supabase strangers can sign up, so only listed accounts may spend the model key."""
        return self.supabase is None or email.lower() in self.model_users


def load_settings() -> Settings:
    """A variable that is set but empty unsets what the secrets file says."""
    values = _read_secrets() | dict(os.environ)
    home = values.get("EVALGATE_HOME")
    model = _endpoint(values, "EVALGATE_MODEL")
    users = values.get("EVALGATE_MODEL_USERS", "")
    return Settings(
        home=Path(home).expanduser().absolute() if home else default_home(),
        supabase=_supabase(values),
        email=values.get("EVALGATE_EMAIL") or None,
        password=values.get("EVALGATE_PASSWORD") or None,
        model=model,
        judge=_judge(values, model),
        model_users=frozenset(users.lower().replace(",", " ").split()),
        model_timeout=_model_timeout(values.get("EVALGATE_MODEL_TIMEOUT")),
    )


def is_root() -> bool:
    return hasattr(os, "geteuid") and os.geteuid() == 0


def default_home() -> Path:
    """Root's own home is closed to the unprivileged account that PostgreSQL then runs as."""
    if is_root():
        return Path("/var/lib/evalgate")
    from platformdirs import user_data_path

    return user_data_path("evalgate", appauthor=False)


def _read_secrets() -> dict[str, str]:
    try:
        secrets = tomllib.loads(SECRETS_FILE.read_text(encoding="utf-8-sig"))
    except FileNotFoundError:
        return {}
    except (OSError, ValueError) as error:
        raise SettingsError(f"{SECRETS_FILE} cannot be read: {error}") from None
    return {
        name: ",".join(map(str, value)) if isinstance(value, list) else str(value)
        for name, value in secrets.items()
    }


def _endpoint(values: dict[str, str], prefix: str) -> Endpoint | None:
    url = values.get(f"{prefix}_URL", "").strip().rstrip("/")
    key = values.get(f"{prefix}_KEY", "").strip()
    if not url:
        return None
    # Neither message quotes the value: a key may have been put in the wrong setting.
    if not _is_web_address(url):
        raise SettingsError(f"{prefix}_URL must be an address that starts with https:// or http://")
    if not (key.isascii() and key.isprintable()):
        raise SettingsError(f"{prefix}_KEY holds a character that no key has. Copy it again.")
    return Endpoint(url, key)


def _is_web_address(url: str) -> bool:
    try:
        parts = urlsplit(url)
        return parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        return False


def _judge(values: dict[str, str], model: Endpoint | None) -> Endpoint | None:
    """The first endpoint's key is never sent to a second address."""
    if model and not values.get("EVALGATE_JUDGE_URL", "").strip():
        values = values | {"EVALGATE_JUDGE_URL": model.url}
    judge = _endpoint(values, "EVALGATE_JUDGE")
    return model if model and judge == Endpoint(model.url) else judge


def _model_timeout(text: str | None) -> float:
    with suppress(ValueError):
        if 0 < (seconds := float(text or DEFAULT_MODEL_TIMEOUT)) < math.inf:
            return seconds
    raise SettingsError(f"EVALGATE_MODEL_TIMEOUT must be a number of seconds above 0, not {text!r}")


def _supabase(values: dict[str, str]) -> Endpoint | None:
    unset = [name for name in ("SUPABASE_URL", "SUPABASE_KEY") if not values.get(name, "").strip()]
    if len(unset) == 1:
        raise SettingsError(
            f"{unset[0]} is not set. Set both SUPABASE_URL and SUPABASE_KEY to use Supabase, "
            "or neither to use the embedded database."
        )
    project = _endpoint(values, "SUPABASE")
    if project and _is_secret_key(project.key):
        raise SettingsError(
            "SUPABASE_KEY is a secret or service-role key, which bypasses row-level security. "
            "Use the project's publishable key (sb_publishable_...)."
        )
    return project


def _is_secret_key(key: str) -> bool:
    """Older keys are JSON Web Tokens that name their role."""
    try:
        claims = json.loads(base64.urlsafe_b64decode(key.split(".")[1] + "=="))
    except (IndexError, ValueError):
        return key.startswith(("sb_secret_", "sbp_"))
    return not isinstance(claims, dict) or claims.get("role") != "anon"
