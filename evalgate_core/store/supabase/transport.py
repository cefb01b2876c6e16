"""One client for each sign-in: a shared one would hand a user's identity to the next."""

import json
import threading
import weakref
from contextlib import suppress
from typing import Any
from urllib.parse import parse_qsl
from uuid import UUID

import httpx
from supabase import Client, ClientOptions, create_client

from evalgate_core.errors import EvalGateError
from evalgate_core.settings import Endpoint
from evalgate_core.store.errors import ACCOUNT_EXISTS, SIGN_IN_ENDED, AccountError, SignedOutError
from evalgate_core.store.session import Session
from evalgate_core.store.supabase.failures import (
    BAD_CODE,
    TokenRefusedError,
    refuse_rate_limit,
    translated,
)

# Just over the longest statement timeout in `sql/`.
TIMEOUT = httpx.Timeout(70, connect=5)


class SupabaseSession(Session):
    def __init__(self, client: Client) -> None:
        self.client = client
        self._renewing = threading.Lock()  # A refresh token works once.
        verified = client.auth.get_user()
        if verified is None:
            raise SignedOutError(SIGN_IN_ENDED)
        self.user_id = UUID(verified.user.id)
        self.email = verified.user.email or ""

    def _send(self, function: str, arguments: dict[str, bytes]) -> Any:
        parameters = {name: json.loads(value) for name, value in arguments.items()}
        try:
            return self._rpc(function, parameters, renew=False)
        except TokenRefusedError:  # It expired on the way, or the two clocks disagree.
            return self._rpc(function, parameters, renew=True)

    def _rpc(self, function: str, parameters: dict[str, Any], *, renew: bool) -> Any:
        with self._renewing:
            self._require_token(renew=renew)
            request = self.client.rpc(function, parameters)
        with translated():
            return request.execute().data

    def _require_token(self, *, renew: bool = False) -> None:
        try:
            with translated():
                current = self.client.auth.get_session()
                if current and renew:
                    self.client.auth.refresh_session()
        except AccountError as error:
            raise SignedOutError(SIGN_IN_ENDED) from error
        if current is None:
            raise SignedOutError(SIGN_IN_ENDED)

    def set_password(self, current: str, new: str) -> None:
        with self._renewing, translated():
            self._require_token()
            self.client.auth.sign_in_with_password({"email": self.email, "password": current})
            self.client.auth.update_user({"password": new})

    def end(self) -> None:
        # The client forgets the sign-in even when Supabase cannot be told.
        with self._renewing, suppress(EvalGateError), translated():
            self.client.auth.sign_out({"scope": "local"})


def sign_up(project: Endpoint, email: str, password: str) -> Session | None:
    client = new_client(project)
    with translated():
        answer = client.auth.sign_up({"email": email, "password": password})
        if answer.session:
            return SupabaseSession(client)
    # With confirmation on, Supabase answers a known address with a made-up user.
    if answer.user and not answer.user.identities:
        raise AccountError(ACCOUNT_EXISTS)
    return None


def sign_in(project: Endpoint, email: str, password: str) -> Session:
    client = new_client(project)
    with translated():
        client.auth.sign_in_with_password({"email": email, "password": password})
        return SupabaseSession(client)


def resend_confirmation(project: Endpoint, email: str) -> None:
    client = new_client(project)
    with translated():
        client.auth.resend({"type": "signup", "email": email})


def send_reset_mail(project: Endpoint, email: str, redirect_to: str | None) -> None:
    client = new_client(project)
    with translated():
        client.auth.reset_password_for_email(
            email, {"redirect_to": redirect_to} if redirect_to else {}
        )


def reset_with_code(project: Endpoint, email: str, code: str, password: str) -> Session:
    client = new_client(project)
    link = dict(parse_qsl(code.strip().replace("#", "&").replace("?", "&")))
    with translated():
        if "access_token" in link:
            try:
                client.auth.set_session(link["access_token"], link.get("refresh_token", ""))
            except (ValueError, AttributeError):  # Not a token at all.
                raise AccountError(BAD_CODE) from None
        elif token_hash := link.get("token_hash") or link.get("token"):
            client.auth.verify_otp({"type": "recovery", "token_hash": token_hash})
        else:
            client.auth.verify_otp({"type": "recovery", "email": email, "token": code.strip()})
        client.auth.update_user({"password": password})
        return SupabaseSession(client)


def new_client(project: Endpoint) -> Client:
    """Over HTTP/1.1, whose idle connections are checked before they are used again."""
    http = httpx.Client(timeout=TIMEOUT, event_hooks={"response": [refuse_rate_limit]})
    # The client's own renewal leaves a timer thread behind for every sign-in.
    options = ClientOptions(auto_refresh_token=False, flow_type="implicit", httpx_client=http)
    client = create_client(project.url, project.key, options)
    weakref.finalize(client, http.close)
    return client
