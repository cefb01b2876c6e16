"""Calls a SQL function the way Supabase's Data API does: as the user, under row-level security."""

import json
from pathlib import Path
from typing import Any, NamedTuple
from uuid import UUID

from psycopg import sql

from evalgate_core.store.embedded import passwords
from evalgate_core.store.embedded.server import Connection, Server, server_at
from evalgate_core.store.errors import SIGN_IN_ENDED, SchemaError, SignedOutError
from evalgate_core.store.session import Session

STATEMENT_TIMEOUT = "8s"

# Finds no row once the password has changed, which ends the account's older sign-ins.
_BECOME_USER = """
    select set_config('request.jwt.claims', %s, true), set_config('statement_timeout', %s, true),
        set_config('transaction_read_only', %s, true), set_config('role', 'authenticated', true)
    from auth.users where id = %s and encrypted_password = %s
"""
_DESCRIBE = """
    select coalesce(proargnames, '{}'), proargtypes::regtype[]::text[], provolatile <> 'v',
        coalesce(proconfig, '{}')
    from pg_proc where pronamespace = 'public'::regnamespace and proname = %s
"""


class Signature(NamedTuple):
    types: dict[str, str]
    read_only: bool
    timeout: str


class EmbeddedSession(Session):
    def __init__(self, server: Server, email: str, account: passwords.Account) -> None:
        self.server = server
        self.email = email
        self.user_id: UUID = account.id
        self._password_hash = account.password_hash
        self._claims = json.dumps({"sub": str(account.id), "role": "authenticated", "email": email})
        self._signatures: dict[str, Signature] = {}

    def _send(self, function: str, arguments: dict[str, bytes]) -> Any:
        with self.server.transaction() as connection:
            types, read_only, timeout = self._signature(connection, function)
            identity = (self._claims, timeout, str(read_only), self.user_id, self._password_hash)
            if not connection.execute(_BECOME_USER, identity).fetchall():
                raise SignedOutError(SIGN_IN_ENDED)
            named = sql.SQL(", ").join(
                sql.SQL("{} => %s::{}").format(sql.Identifier(name), sql.SQL(types[name]))
                for name in arguments
            )
            query = sql.SQL("select to_json(public.{}({}))").format(sql.Identifier(function), named)
            values = [_parameter(value, types[name]) for name, value in arguments.items()]
            return connection.execute(query, values).fetchall()[0][0]

    def _signature(self, connection: Connection, function: str) -> Signature:
        if function not in self._signatures:
            row = connection.execute(_DESCRIBE, [function]).fetchone()
            if row is None:
                raise SchemaError(f"The database has no function {function}. Restart EvalGate.")
            names, types, read_only, options = row
            timeout = dict(option.split("=", 1) for option in options).get("statement_timeout")
            self._signatures[function] = Signature(
                dict(zip(names, types, strict=False)), read_only, timeout or STATEMENT_TIMEOUT
            )
        return self._signatures[function]

    def set_password(self, current: str, new: str) -> None:
        passwords.verify(self.server, self.email, current)
        self._password_hash = passwords.replace(self.server, self.email, new).password_hash

    def end(self) -> None:
        self._password_hash = ""


def sign_up(home: Path, email: str, password: str) -> Session:
    server = server_at(home)
    return EmbeddedSession(server, email, passwords.create(server, email, password))


def sign_in(home: Path, email: str, password: str) -> Session:
    server = server_at(home)
    return EmbeddedSession(server, email, passwords.verify(server, email, password))


def _parameter(value: bytes, sql_type: str) -> Any:
    return (
        value.decode() if sql_type in ("json", "jsonb") and value != b"null" else json.loads(value)
    )
