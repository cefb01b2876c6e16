"""Writes the fixture of stored data: `python -m tests.store.write_stored`."""

import gzip
import json
import tempfile
from pathlib import Path

from evalgate_core.settings import Settings
from evalgate_core.store import accounts
from evalgate_core.store.backup import write_backup
from tests.store.full_project import contents, fill_project
from tests.support.store_fixtures import new_account

BACKUP = Path(__file__).with_name("stored") / "project.evalgate"
CONTENTS = BACKUP.with_name("contents.json.gz")


def main():
    BACKUP.parent.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as home:
        try:
            session = new_account(Settings(home=Path(home)))
            fill_project(session)
            write_backup(session, BACKUP)
            CONTENTS.write_bytes(gzip.compress(json.dumps(contents(session)).encode()))
        finally:
            accounts.close_database()


if __name__ == "__main__":
    main()
