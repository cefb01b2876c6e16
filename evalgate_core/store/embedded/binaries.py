"""Finds PostgreSQL's programs on the machine, or installs them."""

import os
import re
import shutil
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from evalgate_core.settings import default_home, is_root
from evalgate_core.store.errors import UnavailableError

OLDEST_MAJOR = 15
INSTALLED_MAJOR = 17
# Where packages put the server without adding it to PATH.
USUAL_FOLDERS = (
    "usr/lib/postgresql/*/bin",
    "usr/pgsql-*/bin",
    "opt/homebrew/opt/postgresql@*/bin",
    "usr/local/opt/postgresql@*/bin",
    "Applications/Postgres.app/Contents/Versions/*/bin",
    "Program Files/PostgreSQL/*/bin",
)


def find_binaries(home: Path, major: int | None, account: dict[str, Any]) -> Path:
    """A folder of programs that `account` can run. Existing data needs its own `major` version."""
    wanted = major or INSTALLED_MAJOR
    # The unprivileged account must be able to reach the programs, wherever root keeps the data.
    prefix = (default_home() if is_root() else home) / f"postgresql-{wanted}"
    installed = prefix / ("Library/bin" if sys.platform == "win32" else "bin")
    if (prefix / "complete").exists():
        return installed
    for folder in _machine_folders():
        found = _major_version(folder, account)
        if found == major or (major is None and found >= OLDEST_MAJOR):
            return folder
    _install(prefix, wanted)
    return installed


def _machine_folders() -> Iterator[Path]:
    if on_path := shutil.which("initdb"):
        yield Path(on_path).resolve().parent
    for pattern in USUAL_FOLDERS:
        yield from sorted(Path(os.sep).glob(pattern), reverse=True)


def _major_version(folder: Path, account: dict[str, Any]) -> int:
    """0 for a folder that holds only the client programs, or a server that cannot run."""
    if not shutil.which("postgres", path=folder):
        return 0
    try:
        # pg_ctl loads fewer libraries than the server, so it answers sooner.
        said = subprocess.check_output(
            [folder / "pg_ctl", "--version"], text=True, cwd=os.sep, **account
        )
    except (OSError, subprocess.CalledProcessError):
        return 0
    return int(match[1]) if (match := re.search(r"\) (\d+)", said)) else 0


def _install(prefix: Path, major: int) -> None:
    import asyncio
    from concurrent.futures import ThreadPoolExecutor

    from rattler import VirtualPackage, install, solve

    async def download() -> None:
        records = await solve(
            ["conda-forge"], [f"postgresql {major}.*"], virtual_packages=VirtualPackage.detect()
        )
        await install(records, target_prefix=prefix, show_progress=True)

    print(f"Installing PostgreSQL {major} into {prefix}. This happens once.", file=sys.stderr)
    try:
        # In a thread of its own, since the caller may be inside an event loop.
        with ThreadPoolExecutor(1) as thread:
            thread.submit(asyncio.run, download()).result()
    except Exception as error:  # rattler's errors share no base class.
        raise UnavailableError(
            f"PostgreSQL {major} is not on this machine and could not be downloaded ({error}). "
            "Check the network and try again, or install it with the system's package manager."
        ) from error
    (prefix / "complete").touch()
