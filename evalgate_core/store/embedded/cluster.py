"""One PostgreSQL data folder, and the server process that runs on it."""

import os
import secrets
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from evalgate_core.settings import is_root
from evalgate_core.store.embedded.binaries import find_binaries
from evalgate_core.store.errors import UnavailableError

SUPERUSER = "evalgate"
SOCKET_PREFIX = "evalgate-socket-"
# Sorting is by code point; the character type only makes searches ignore case beyond ASCII.
CHARACTER_TYPE = {"darwin": "en_US.UTF-8", "win32": "en-US"}.get(sys.platform, "C.UTF-8")
SERVER_OPTIONS = {
    "timezone": "UTC",
    "search_path": "public",
    "jit": "off",
    "work_mem": "32MB",
    "random_page_cost": "1.1",
    "wal_level": "minimal",
    "max_wal_senders": "0",
    "dynamic_shared_memory_type": "windows" if sys.platform == "win32" else "mmap",
    # A failed statement's text may hold a user's data.
    "log_min_error_statement": "panic",
    "log_error_verbosity": "terse",
}


class Cluster:
    """Callers hold the home's start-up lock while they launch or stop the server."""

    def __init__(self, home: Path) -> None:
        self.home = home
        self.data = home / "postgres"
        self.log = home / "postgres.log"
        self._password = home / "postgres.password"

    def address(self) -> dict[str, Any] | None:
        """How to connect, once the server says that it is ready."""
        state = self._state()
        if len(state) < 8 or state[7] != "ready":
            return None
        password = self._password.read_text() if sys.platform == "win32" else None
        host, port = state[4] or state[5], state[3]
        return {"host": host, "port": port, "user": SUPERUSER, "password": password}

    def is_running(self) -> bool:
        """Every server process inherits a lock on the folder. Unlike a pid, it is never stale."""
        if not self.data.exists():
            return False
        if sys.platform == "win32":
            return self._control("status") == 0
        try:
            with self._handed_over(self.data):
                return False
        except BlockingIOError:
            return True

    def launch(self) -> None:
        """Starts the server without waiting for it, on a new data folder if there is none."""
        self.log.touch(mode=0o600)
        if not self.data.exists():
            self._create()
        self.remove_leftovers()
        options = SERVER_OPTIONS | self._listening_options()
        flags = [f"--{name}={value}" for name, value in options.items()]
        program = self._binaries() / "postgres"
        with self._handed_over(self.data) as (path, process), self.log.open("wb") as log:
            server = subprocess.Popen(
                [program, "-D", path, *flags], stdout=log, stderr=log, **process
            )
        threading.Thread(target=server.wait, daemon=True).start()  # Leaves no zombie.

    def ask_to_stop(self) -> None:
        if sys.platform == "win32":
            self._control("stop")
        elif state := self._state():
            with suppress(ProcessLookupError):
                os.kill(int(state[0]), signal.SIGINT)

    def socket_folder(self) -> Path | None:
        state = self._state()
        return Path(state[4]) if len(state) > 4 and SOCKET_PREFIX in state[4] else None

    def remove_leftovers(self) -> None:
        """What a killed server leaves. Its pid may by now be another program's."""
        if folder := self.socket_folder():
            shutil.rmtree(folder, ignore_errors=True)
        (self.data / "postmaster.pid").unlink(missing_ok=True)

    def failure(self) -> UnavailableError:
        said = self.log.read_text(errors="replace").splitlines() if self.log.exists() else []
        causes = [line for line in said if "FATAL" in line or "PANIC" in line] or said
        cause = " ".join(causes[-2:]) or "it gave no reason"
        if "No space left on device" in cause:
            cause = f"the disk that holds {self.home} is full. Free some space and try again"
        return UnavailableError(f"The embedded database did not start: {cause} (see {self.log}).")

    def _state(self) -> list[str]:
        try:
            lines = (self.data / "postmaster.pid").read_text().splitlines()
        except FileNotFoundError:
            return []
        return [line.strip() for line in lines]

    def _binaries(self) -> Path:
        version = self.data / "PG_VERSION"
        major = int(version.read_text()) if version.exists() else None
        return find_binaries(self.home, major, self._account())

    def _control(self, action: str) -> int:
        command = [str(self._binaries() / "pg_ctl"), action, "-D", str(self.data)]
        return subprocess.run(command, capture_output=True, check=False).returncode

    def _create(self) -> None:
        """Builds the folder under another name, so that an interruption leaves no half of one."""
        program = self._binaries() / "initdb"
        for abandoned in self.home.glob("postgres-new-*"):
            shutil.rmtree(abandoned, ignore_errors=True)
        folder = self._private_folder("postgres-new-", self.home)
        flags = ["-U", SUPERUSER, "-E", "UTF8", "--locale=C", f"--lc-ctype={CHARACTER_TYPE}"]
        if sys.platform == "win32":
            self._password.write_text(secrets.token_urlsafe(32))
            flags += ["--auth=scram-sha-256", f"--pwfile={self._password}"]
        else:
            flags += ["--auth-local=trust", "--auth-host=reject"]
        with self._handed_over(folder) as (path, process), self.log.open("wb") as log:
            failed = subprocess.call(
                [program, "-D", path, *flags], stdout=log, stderr=log, **process
            )
        if failed:
            raise self.failure()
        folder.rename(self.data)

    def _listening_options(self) -> dict[str, str]:
        if sys.platform == "win32":
            with socket.create_server(("127.0.0.1", 0)) as probe:
                return {"listen_addresses": "127.0.0.1", "port": str(probe.getsockname()[1])}
        # Not in the home, or in TMPDIR: a socket's path may be only about 100 bytes long.
        folder = self._private_folder(SOCKET_PREFIX, Path("/tmp"))
        return {"listen_addresses": "", "port": "5432", "unix_socket_directories": str(folder)}

    def _private_folder(self, prefix: str, parent: Path) -> Path:
        folder = Path(tempfile.mkdtemp(prefix=prefix, dir=parent))
        if account := self._account():
            os.chown(folder, account["user"], account["group"])
        return folder

    def _account(self) -> dict[str, Any]:
        """PostgreSQL refuses to run as root, so root runs it as an unprivileged account."""
        if not is_root():
            return {}
        import pwd

        if self.data.exists() and (owner := self.data.stat()).st_uid:
            return {"user": owner.st_uid, "group": owner.st_gid, "extra_groups": []}
        try:
            account = pwd.getpwnam("postgres")
        except KeyError:
            account = pwd.getpwnam("nobody")
        if self.data.exists():  # Root has copied the folder here, and so owns it.
            for path in (*self.data.rglob("*"), self.data):
                os.chown(path, account.pw_uid, account.pw_gid, follow_symlinks=False)
        return {"user": account.pw_uid, "group": account.pw_gid, "extra_groups": []}

    @contextmanager
    def _handed_over(self, folder: Path) -> Iterator[tuple[str, dict[str, Any]]]:
        """Locks the folder. Gives the path and options with which a program inherits it."""
        environment = {k: v for k, v in os.environ.items() if not k.startswith(("PG", "EVALGATE_"))}
        process: dict[str, Any] = {"stdin": subprocess.DEVNULL, "env": environment, "cwd": os.sep}
        if sys.platform == "win32":
            yield str(folder), process | {"creationflags": subprocess.CREATE_NO_WINDOW}
            return
        import fcntl

        handle = os.open(folder, os.O_RDONLY)
        try:
            fcntl.flock(handle, fcntl.LOCK_EX | fcntl.LOCK_NB)
            # Through the open handle, the unprivileged account reaches this one folder even
            # when its parents are root's alone, so no permission has to be loosened.
            through_handle = is_root() and sys.platform == "linux"
            path = f"/proc/self/fd/{handle}" if through_handle else str(folder)
            yield (
                path,
                process | self._account() | {"pass_fds": [handle], "start_new_session": True},
            )
        finally:
            os.close(handle)
