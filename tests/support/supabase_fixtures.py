"""Supabase's own `@supabase/lite`, on loopback, over a second database of the tests' PostgreSQL."""

import json
import os
import shutil
import subprocess
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import pytest

from tests.support.tools import missing

FOLDER = Path(__file__).parent / "supabase"
KEY = "sb_publishable_for_tests_only_0000000_00000000"


@dataclass
class Lite:
    url: str
    confirming_url: str
    mailbox: Path
    database: dict

    def settings(self, url=None):
        from evalgate_core.settings import Endpoint, Settings

        return Settings(home=self.mailbox.parent, supabase=Endpoint(url or self.url, KEY))

    def mails_to(self, email):
        mails = map(json.loads, self.mailbox.read_text().splitlines())
        return [mail["text"] for mail in mails if mail["to"] == email]

    def transaction(self):
        import psycopg

        return psycopg.connect(**self.database)

    def sql(self, statement, *parameters):
        with self.transaction() as connection:
            connection.execute(statement, parameters or None)


def is_installed():
    return shutil.which("node") and (FOLDER / "node_modules").is_dir()


@contextmanager
def serve(embedded_settings, folder):
    import psycopg

    from evalgate_core.store.embedded.server import server_at
    from evalgate_core.store.patches import known_patches

    address = server_at(embedded_settings.home).cluster.address()
    with psycopg.connect(dbname="postgres", autocommit=True, **address) as connection:
        connection.execute("create database supabase")
    mailbox = folder / "mail.jsonl"
    mailbox.touch()
    options = {
        "database": address | {"database": "supabase"},
        "key": KEY,
        "mailbox": str(mailbox),
        "patches": [str(path) for path in known_patches().values()],
    }
    with subprocess.Popen(
        ["node", FOLDER / "serve.js", json.dumps(options)],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env=os.environ | {"DO_NOT_TRACK": "1"},
    ) as node:
        addresses = json.loads(node.stdout.readline())
        yield Lite(*addresses, mailbox, address | {"dbname": "supabase"})
        node.terminate()


@pytest.fixture(scope="session")
def lite(embedded_settings, tmp_path_factory):
    if not is_installed():
        missing("@supabase/lite (npm ci --prefix tests/support/supabase)")
    with serve(embedded_settings, tmp_path_factory.mktemp("supabase")) as served:
        yield served


@pytest.fixture(scope="session")
def supabase_settings(lite):
    return lite.settings()
