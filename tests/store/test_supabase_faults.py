"""The real client, behind a loopback relay that misbehaves on request."""

import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import httpx
import pytest

from evalgate_core.domain.responses import Response
from evalgate_core.errors import EvalGateError
from evalgate_core.settings import Endpoint
from evalgate_core.store import cases, drafts, prompts, runs
from evalgate_core.store import session as sessions
from evalgate_core.store.errors import SignedOutError, UnavailableError
from evalgate_core.store.supabase import transport
from tests.store.examples import PROMPT, case, events, many_cases, run_of
from tests.support.store_fixtures import new_account

EXPIRED = b'{"code": "PGRST303", "message": "JWT expired", "hint": null, "details": null}'


class Relay(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers.get("content-length", 0)))
        self.server.paths.append(self.path)
        fault = self.server.fault(self.path)
        if fault == "dropped the first time" and (self.path, body) in self.server.seen:
            fault = None
        self.server.seen.add((self.path, body))
        if fault == "unreachable":
            return None
        if isinstance(fault, tuple):
            return self.answer(*fault)
        real = self.server.upstream.request(
            self.command, self.path, headers=self.headers.items(), content=body
        )
        if fault == "slow":
            self.rfile.read(1)  # Returns once the client has given up.
        return None if fault else self.answer(real.status_code, real.content)

    do_GET = do_POST

    def answer(self, status, body):
        self.send_response(status)
        self.send_header("content-length", len(body))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture
def relay(lite, monkeypatch):
    monkeypatch.setattr(sessions, "RETRY_PAUSES", (0, 0, 0))
    with (
        ThreadingHTTPServer(("127.0.0.1", 0), Relay) as server,
        httpx.Client(base_url=lite.url, timeout=60) as server.upstream,
    ):
        server.paths, server.seen, server.fault = [], set(), lambda path: None
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        server.settings = lite.settings(f"http://127.0.0.1:{server.server_port}")
        yield server
        server.shutdown()


@pytest.fixture
def user(relay):
    return new_account(relay.settings)


def expire_token(user):
    current = user.client.auth.get_session()
    user.client.auth._save_session(current.model_copy(update={"expires_at": 1}))


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ("unreachable", "cannot be reached"),
        ((502, b"<html>Bad gateway</html>"), "cannot be reached"),
        ((429, b'{"message": "Too many requests"}'), "Wait a minute"),
    ],
)
def test_an_outage_is_a_plain_message_and_a_retry_saves_once(relay, user, fault, message):
    run = run_of()
    relay.fault = lambda path: None if path.endswith("begin_run") else fault
    with pytest.raises(UnavailableError, match=message):
        runs.save_run(user, run)
    with pytest.raises(UnavailableError, match=message):
        new_account(relay.settings)
    relay.fault = lambda path: None
    assert runs.list_runs(user).items == []
    runs.save_run(user, run)
    assert runs.get_run(user, run.id) == run


def test_a_slow_answer_is_given_up_on_and_a_retry_doubles_nothing(relay, user):
    run = run_of()
    relay.fault = lambda path: "slow" if path.endswith("finish_run") else None
    user.client.options.httpx_client.timeout = 1
    with pytest.raises(UnavailableError, match="took too long"):
        runs.save_run(user, run)
    relay.fault = lambda path: None
    user.client.options.httpx_client.timeout = transport.TIMEOUT
    runs.save_run(user, run)
    assert events(user) == [("run", "decided", "Support · v1")]


def test_every_write_survives_a_connection_dropped_after_its_commit(relay, user, monkeypatch):
    monkeypatch.setattr(sessions, "BATCH_BYTES", 1000)
    relay.fault = lambda path: "dropped the first time"
    stored = cases.edit_case(user, cases.create_case(user, case()), case(priority="low"))
    cases.duplicate_case(user, stored.id)
    assert cases.import_cases(user, many_cases(10)) == (10, 0, 0)
    version = prompts.create_prompt(user, PROMPT)
    runs.save_run(user, run := run_of(many_cases(10)), version.id)
    prompts.edit_prompt(user, version, PROMPT.model_copy(update={"text": "New"}))
    prompts.duplicate_prompt(user, version.id)
    assert runs.get_run(user, run.id) == run
    assert cases.count_cases(user).total == 12
    assert [each.prompt.label for each in prompts.list_prompts(user)] == ["v3", "v2", "v1"]
    assert len(events(user)) == 8


def test_a_token_that_expires_while_pasting_is_renewed_once_for_all_tabs(relay, user):
    version = prompts.create_prompt(user, PROMPT)
    cases.import_cases(user, many_cases(6))
    pasted = {key: Response(text=name) for key, name in cases.case_names(user).items()}
    expire_token(user)
    with ThreadPoolExecutor(6) as tabs:
        list(tabs.map(lambda key: drafts.save_drafts(user, version.id, {key: pasted[key]}), pasted))
    assert drafts.load_drafts(user, version.id) == pasted
    assert sum("refresh_token" in path for path in relay.paths) == 1


def test_a_token_that_only_the_server_finds_expired_is_renewed(relay, user):
    relay.paths.clear()
    relay.fault = lambda path: (401, EXPIRED) if len(relay.paths) == 1 else None
    assert cases.create_case(user, case()).case == case()
    assert "refresh_token" in relay.paths[1]


def test_an_outage_during_renewal_does_not_sign_the_user_out(relay, user):
    expire_token(user)
    relay.fault = lambda path: "unreachable"
    with pytest.raises(UnavailableError):
        cases.count_cases(user)
    relay.fault = lambda path: None
    assert cases.count_cases(user).total == 0


def test_a_revoked_sign_in_asks_for_a_new_one(lite, user):
    lite.sql("delete from auth.refresh_tokens where user_id::text = %s", str(user.user_id))
    expire_token(user)
    with pytest.raises(SignedOutError, match="Sign in again"):
        cases.count_cases(user)


def test_a_wrong_key_or_address_names_the_settings(relay):
    wrong_key = Endpoint(relay.settings.supabase.url, "sb_publishable_wrong")
    with pytest.raises(EvalGateError, match="SUPABASE_KEY"):
        new_account(replace(relay.settings, supabase=wrong_key))
    relay.fault = lambda path: (200, b"<html>Some other site</html>")
    with pytest.raises(EvalGateError, match="SUPABASE_URL"):
        new_account(relay.settings)
