"""A whole project in one file: gzipped JSON Lines of a header, pages of rows, and their counts."""

import gzip
import json
import os
import tempfile
import zlib
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any, Literal
from uuid import uuid4

from pydantic import ValidationError

from evalgate_core.domain.fields import Items, Name, Record
from evalgate_core.errors import InputError
from evalgate_core.store.errors import UnavailableError
from evalgate_core.store.patches import known_patches
from evalgate_core.store.projects import get_project
from evalgate_core.store.session import Session

ATTEMPTS = 3
MAX_LINE_BYTES = 256 * 1024 * 1024


class Header(Record):
    format: Literal["evalgate-backup"]
    patches: tuple[int, ...]
    name: Name
    forbidden_keywords: Items


class Rows(Record):
    """`rows` is a JSON array as PostgreSQL wrote it, which only PostgreSQL reads."""

    table: str
    count: int
    rows: str


def write_backup(session: Session, path: Path) -> Counter[str]:
    """Returns the rows of each table. An earlier backup at `path` stays until this one is whole."""
    if not path.parent.is_dir():
        raise InputError(f"{path}: the folder {path.parent} does not exist.")
    if replacing := path.exists() and (path.is_dir() or path.stat().st_size):
        try:
            _read_header(path, _lines(path))
        except InputError:
            raise InputError(f"{path} exists and is not a backup. Choose another name.") from None
    with tempfile.TemporaryDirectory(prefix=".evalgate-", dir=path.parent) as folder:
        draft = Path(folder, path.name)
        draft.touch(mode=0o600)
        for _ in range(ATTEMPTS):
            before = session.call_with_retries("describe_backup")
            with gzip.open(draft, "wt", compresslevel=1, encoding="utf-8") as file:
                counts = _write_project(session, before["tables"], file)
            if replacing and not any(counts[table] for table in ("cases", "prompts", "runs")):
                raise InputError(
                    f"{path} is a backup already, and this project is empty. To read it, use "
                    "`evalgate restore`. Nothing was written."
                )
            if session.call_with_retries("describe_backup") == before:
                with draft.open("ab") as written:
                    os.fsync(written.fileno())
                draft.replace(path)
                return counts
    raise UnavailableError("The project kept changing, so no backup was written. Try again.")


def restore_backup(session: Session, path: Path) -> Counter[str]:
    """Into an empty project only, and whole or not at all."""
    lines = _lines(path)
    header = _read_header(path, lines)
    if set(header.patches) - set(known_patches()):
        raise InputError(f"{path} was written by a newer EvalGate. Upgrade, then restore it.")
    restore_id = uuid4()
    session.call_with_retries(
        "begin_restore",
        restore_id=restore_id,
        project_name=header.name,
        keywords=header.forbidden_keywords,
    )
    counts: Counter[str] = Counter()
    trailer = None
    for line in lines:
        try:
            page = Rows.model_validate(line)
        except ValidationError:
            trailer = line
            continue
        session.call_with_retries(
            "restore_rows", restore_id=restore_id, table_name=page.table, table_rows=page.rows
        )
        counts[page.table] += page.count
    if trailer != {"counts": counts}:
        raise InputError(f"{path} is incomplete. Nothing was restored.")
    session.call_with_retries("finish_restore", restore_id=restore_id)
    return counts


def _write_project(session: Session, tables: list[str], file: IO[str]) -> Counter[str]:
    header = Header(
        format="evalgate-backup",
        patches=tuple(known_patches()),
        **get_project(session).model_dump(exclude={"id"}),
    )
    print(header.model_dump_json(), file=file)
    counts: Counter[str] = Counter()
    for table in tables:
        after = None
        while True:
            page = session.call_with_retries("backup_rows", table_name=table, after=after)
            if not (after := page.pop("last")):
                break
            print(Rows(table=table, **page).model_dump_json(), file=file)
            counts[table] += page["count"]
    print(json.dumps({"counts": counts}), file=file)
    return counts


def _read_header(path: Path, lines: Iterator[Any]) -> Header:
    try:
        return Header.model_validate(next(lines, None))
    except ValidationError:
        raise InputError(f"{path} is not an EvalGate backup.") from None


def _lines(path: Path) -> Iterator[Any]:
    try:
        with gzip.open(path) as file:
            while line := file.readline(MAX_LINE_BYTES):
                yield json.loads(line)
    except (gzip.BadGzipFile, zlib.error, EOFError, ValueError, RecursionError):
        raise InputError(
            f"{path} is not an EvalGate backup, or is damaged. Nothing was restored."
        ) from None
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}.") from None
