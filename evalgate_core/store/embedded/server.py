"""Shares one server between processes: the first in starts it, and the last out stops it."""

import atexit
import os
import shutil
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any
from uuid import uuid4

import psycopg
from filelock import FileLock, Timeout

from evalgate_core.settings import is_root
from evalgate_core.store.embedded.cluster import Cluster
from evalgate_core.store.errors import InterruptedCallError, SchemaError, UnavailableError, from_sql
from evalgate_core.store.patches import SQL_FOLDER, missing_patches

Connection = psycopg.Connection[tuple[Any, ...]]

MAX_CONNECTIONS = 12
PATIENCE_SECONDS = 120
POLL_SECONDS = 0.004
MOST_REFUSALS = 50

_servers: dict[Path, "Server"] = {}


def server_at(home: Path) -> "Server":
    return _servers.get(home) or _servers.setdefault(home, Server(home))


@atexit.register
def close_servers() -> None:
    for server in list(_servers.values()):
        server.close()


class Server:
    """Starts on first use, and again whenever it is found dead."""

    def __init__(self, home: Path) -> None:
        self.cluster = Cluster(home)
        self._users = home / "users"
        self._presence: FileLock | None = None
        self._pid = os.getpid()
        self._patched = False
        self._idle: list[Connection] = []
        self._slots = threading.BoundedSemaphore(MAX_CONNECTIONS)

    @contextmanager
    def transaction(self) -> Iterator[Connection]:
        """A transaction as the database's owner, with failures turned into the store's errors."""
        with self._slots:
            connection = None
            try:
                connection = self._begin()
                yield connection
                connection.execute("commit")
            except psycopg.Error as error:
                if error.sqlstate:
                    raise from_sql(error.sqlstate, error.diag.message_primary or "") from error
                raise InterruptedCallError(
                    "The connection to the embedded database was lost. Try again."
                ) from error
            finally:
                if connection:
                    self._give_back(connection)

    def close(self) -> None:
        """Leaves the server, and stops it unless another process still uses it."""
        if self._presence is None or self._pid != os.getpid():
            return
        while self._idle:
            self._idle.pop().close()
        with suppress(OSError), self._start_lock():
            self._presence.release()
            self._presence = None
            if not self._is_in_use() and self.cluster.is_running():
                self._stop()

    def _begin(self) -> Connection:
        while True:
            try:
                connection = self._idle.pop()
            except IndexError:
                break
            try:
                connection.execute("begin")
                return connection
            except psycopg.OperationalError:
                connection.close()
        connection = self._open()
        connection.execute("begin")
        return connection

    def _give_back(self, connection: Connection) -> None:
        try:
            connection.rollback()
            self._idle.append(connection)
        except psycopg.Error:
            connection.close()

    def _open(self) -> Connection:
        try:
            # Under root, the server's account passes through the home to reach its programs.
            self.cluster.home.mkdir(mode=0o711 if is_root() else 0o700, parents=True, exist_ok=True)
            with self._start_lock():
                if self._presence is None:
                    presence = FileLock(self._users / f"{uuid4().hex}.lock", thread_local=False)
                    presence.acquire()
                    self._presence = presence
                connection = self._connect_or_start()
                if not self._patched:
                    try:
                        _apply_patches(connection)
                    except BaseException:
                        connection.close()
                        raise
                    self._patched = True
                return connection
        except OSError as error:
            raise UnavailableError(
                f"The embedded database in {self.cluster.home} cannot be used: {error}. "
                "EVALGATE_HOME chooses another folder."
            ) from error

    def _connect_or_start(self) -> Connection:
        launched, refusals = False, 0
        for _ in _polls():
            if address := self.cluster.address():
                try:
                    return psycopg.connect(
                        dbname="postgres",
                        autocommit=True,
                        client_encoding="utf8",
                        sslmode="disable",
                        prepare_threshold=None,
                        **address,
                    )
                except psycopg.OperationalError as error:
                    # Starting, stopping and recovering pass. Any other refusal is worth telling.
                    refusals += "FATAL" in str(error) and "the database system is" not in str(error)
                    if refusals == MOST_REFUSALS:
                        cause = str(error).rpartition("FATAL:")[2].strip()
                        raise UnavailableError(
                            f"The embedded database refuses connections: {cause}. Try again."
                        ) from error
                if (sockets := self.cluster.socket_folder()) and not sockets.exists():
                    self.cluster.ask_to_stop()  # /tmp was cleaned, so nobody can reach it.
            if not self.cluster.is_running():
                if launched:
                    break
                self.cluster.launch()
                launched = True
        raise self.cluster.failure()

    def _stop(self) -> None:
        sockets = self.cluster.socket_folder()
        self.cluster.ask_to_stop()
        for _ in _polls():
            if not self.cluster.is_running():
                break
        if sockets:
            shutil.rmtree(sockets, ignore_errors=True)

    def _start_lock(self) -> FileLock:
        return FileLock(self.cluster.home / "start.lock")

    def _is_in_use(self) -> bool:
        """Each process holds a lock of its own, which the system drops however the process ends."""
        for path in self._users.glob("*.lock"):
            try:
                with FileLock(path, blocking=False):
                    pass
            except Timeout:
                return True
            path.unlink(missing_ok=True)
        return False


def _polls() -> Iterator[None]:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while time.monotonic() < deadline:
        yield
        time.sleep(POLL_SECONDS)


def _apply_patches(connection: Connection) -> None:
    """All that are missing, in one transaction."""
    with connection.transaction():
        if connection.execute("select to_regclass('evalgate.patches')").fetchall()[0][0]:
            applied = connection.execute("select number from evalgate.patches").fetchall()
            files = missing_patches([number for (number,) in applied])
        else:
            files = [SQL_FOLDER / "local" / "auth.sql", *missing_patches([])]
        for file in files:
            try:
                connection.execute(file.read_bytes())
            except psycopg.Error as error:
                raise SchemaError(
                    f"{file.name} could not be applied, so the database is unchanged: {error}"
                ) from error
