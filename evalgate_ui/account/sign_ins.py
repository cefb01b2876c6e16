"""The sign-ins that this process holds, and the cookie that finds one again after a refresh.

A page cannot set an HttpOnly cookie, so it is given a one-time ticket, which its script trades for
the cookie at `ticket_route`. The database's tokens never reach the browser.
"""

import json
import secrets
import threading
import time
from dataclasses import dataclass, field

import streamlit as st
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from evalgate_core.store.session import Session

LIFETIME_SECONDS = 7 * 24 * 60 * 60
_TICKET_SECONDS = 60
# Another site's page cannot send a custom header, so it cannot plant its own sign-in here.
_TICKET_HEADER = "X-EvalGate-Ticket"


@dataclass
class SignIn:
    """One browser's sign-in, shared by its tabs."""

    session: Session
    id: str = field(default_factory=secrets.token_urlsafe, repr=False)
    ticket: str | None = field(default_factory=secrets.token_urlsafe, repr=False)
    started: float = field(default_factory=time.time)

    @property
    def age(self) -> float:
        return time.time() - self.started


_sign_ins: dict[str, SignIn] = {}
_lock = threading.Lock()


def begin(session: Session) -> SignIn:
    sign_in = SignIn(session)
    with _lock:
        for expired in [old for old in _sign_ins.values() if old.age > LIFETIME_SECONDS]:
            del _sign_ins[expired.id]
        _sign_ins[sign_in.id] = sign_in
    return sign_in


def find(sign_in_id: str | None) -> SignIn | None:
    sign_in = _sign_ins.get(sign_in_id or "")
    return sign_in if sign_in and sign_in.age <= LIFETIME_SECONDS else None


def end(sign_in: SignIn) -> None:
    with _lock:
        _sign_ins.pop(sign_in.id, None)


def end_others(kept: SignIn) -> None:
    """Signs the same account out of every other browser."""
    with _lock:
        for other in list(_sign_ins.values()):
            if other is not kept and other.session.email == kept.session.email:
                del _sign_ins[other.id]


def redeem(ticket: str) -> SignIn | None:
    with _lock:
        for sign_in in _sign_ins.values():
            if sign_in.ticket and secrets.compare_digest(sign_in.ticket.encode(), ticket.encode()):
                sign_in.ticket = None
                return sign_in if sign_in.age <= _TICKET_SECONDS else None
    return None


def cookie_name() -> str:
    # Browsers share cookies between ports, and two apps on one machine must not evict each other.
    return f"evalgate_{st.get_option('server.port')}"


def offer_cookie(sign_in: SignIn) -> None:
    if sign_in.ticket:
        request = {"method": "POST", "keepalive": True, "headers": {_TICKET_HEADER: sign_in.ticket}}
        script = f"fetch({json.dumps(_ticket_path())}, {json.dumps(request)})"
        st.html(f"<script>{script}</script>", unsafe_allow_javascript=True)


def ticket_route() -> Route:
    return Route(_ticket_path(), _set_cookie, methods=["POST"])


def _ticket_path() -> str:
    return f"/{st.get_option('server.baseUrlPath').strip('/')}/api/sign-in".replace("//", "/")


async def _set_cookie(request: Request) -> Response:
    sign_in = redeem(request.headers.get(_TICKET_HEADER, ""))
    if sign_in is None:
        return Response(status_code=403)
    response = Response(status_code=204)
    response.set_cookie(
        cookie_name(),
        sign_in.id,
        max_age=LIFETIME_SECONDS,
        httponly=True,
        samesite="lax",
        # Behind a proxy this request is plain HTTP, but the browser names the scheme that it used.
        secure=request.headers.get("origin", "").startswith("https:"),
    )
    return response
