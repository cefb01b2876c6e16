"""Supabase's own `@supabase/lite`, on loopback, over a second database of the tests' PostgreSQL."""

import json
import os
import shutil
import subprocess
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

    def sql(self, statement, *parameters):
        import psycopg

        with psycopg.connect(**self.database) as connection:
            cursor = connection.execute(statement, parameters or None)
            return cursor.fetchall() if cursor.description else None


@pytest.fixture(scope="session")
def lite(embedded_settings, tmp_path_factory):
    import psycopg

    from evalgate_core.store.embedded.server import server_at
    from evalgate_core.store.patches import known_patches

    if not (shutil.which("node") and (FOLDER / "node_modules").is_dir()):
        missing("@supabase/lite (npm ci --prefix tests/support/supabase)")
    address = server_at(embedded_settings.home).cluster.address()
    with psycopg.connect(dbname="postgres", autocommit=True, **address) as connection:
        connection.execute("create database supabase")
    mailbox = tmp_path_factory.mktemp("supabase") / "mail.jsonl"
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
def supabase_settings(lite):
    return lite.settings()
