"""Where a command's `OUT` argument leads."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO
from uuid import uuid4

from evalgate_core.errors import InputError


@contextmanager
def open_output(target: str | Path) -> Iterator[BinaryIO]:
    """A path, or `-` for standard output. A file is replaced only once the new one is whole."""
    if str(target) == "-":
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
        return
    path = Path(target)
    try:
        if path.exists() and not path.is_file():  # A pipe or a device must not be replaced.
            with path.open("wb") as out:
                yield out
        else:
            with _replacing(path.resolve()) as out:
                yield out
    except OSError as error:
        raise InputError(f"Cannot write {target}: {error.strerror or error}.") from error


@contextmanager
def _replacing(path: Path) -> Iterator[BinaryIO]:
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".evalgate-{uuid4().hex}.part")
    try:
        with partial.open("xb", buffering=1 << 18) as out:
            if path.exists():
                partial.chmod(path.stat().st_mode)
            yield out
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
