"""The embedded database's accounts: Argon2 hashes, and a growing wait after wrong passwords."""

from typing import NamedTuple
from uuid import UUID

from argon2 import PasswordHasher
from argon2.exceptions import VerificationError

from evalgate_core.store.embedded.server import Server
from evalgate_core.store.errors import ACCOUNT_EXISTS, WRONG_PASSWORD, AccountError
from evalgate_core.wording import count

FREE_ATTEMPTS = 5
FIRST_WAIT_SECONDS = 15
LONGEST_WAIT_SECONDS = 900

# OWASP's recommended Argon2id cost.
_hasher = PasswordHasher(time_cost=2, memory_cost=19 * 1024, parallelism=1)

# An attempt counts as a failure until it succeeds, so guesses sent at once gain nothing.
_COUNT_ATTEMPT = """
    insert into auth.sign_in_attempts as a values (%(email)s, 1, now())
    on conflict (email) do update set
        failures = a.failures + 1,
        wait_until = now() + interval '1 second' * case when a.failures + 1 < %(free)s then 0
            else least(%(first)s * 2 ^ least(a.failures + 1 - %(free)s, 20), %(longest)s) end
    where a.failures < %(free)s or a.wait_until <= now()
"""
_SECONDS_LEFT = """
    select ceil(extract(epoch from wait_until - now()))::int
    from auth.sign_in_attempts where email = %s
"""


class Account(NamedTuple):
    id: UUID
    password_hash: str


def create(server: Server, email: str, password: str) -> Account:
    account = _write(
        server,
        "insert into auth.users (encrypted_password, email) values (%s, %s) on conflict do nothing",
        email,
        password,
    )
    if account is None:
        raise AccountError(ACCOUNT_EXISTS)
    return account


def replace(server: Server, email: str, password: str) -> Account:
    statement = "update auth.users set encrypted_password = %s where email = %s"
    if (account := _write(server, statement, email, password)) is None:
        raise AccountError(f"The database in {server.cluster.home} has no account for {email}.")
    return account


def verify(server: Server, email: str, password: str) -> Account:
    waits = {"free": FREE_ATTEMPTS, "first": FIRST_WAIT_SECONDS, "longest": LONGEST_WAIT_SECONDS}
    with server.transaction() as connection:
        connection.execute(
            "delete from auth.sign_in_attempts where wait_until < now() - interval '1 day'"
        )
        if not connection.execute(_COUNT_ATTEMPT, {"email": email, **waits}).rowcount:
            seconds = connection.execute(_SECONDS_LEFT, [email]).fetchall()[0][0]
            raise AccountError(
                f"Too many wrong passwords. Try again in {count(seconds, 'second')}."
            )
        query = "select id, encrypted_password from auth.users where email = %s"
        row = connection.execute(query, [email]).fetchone()
    if row is None:
        _hasher.hash(password)  # Takes as long as a real account would.
        raise AccountError(WRONG_PASSWORD)
    account = Account(*row)
    try:
        _hasher.verify(account.password_hash, password)
    except VerificationError:
        raise AccountError(WRONG_PASSWORD) from None
    with server.transaction() as connection:
        connection.execute("delete from auth.sign_in_attempts where email = %s", [email])
    return account


def _write(server: Server, statement: str, email: str, password: str) -> Account | None:
    password_hash = _hasher.hash(password)
    with server.transaction() as connection:
        row = connection.execute(f"{statement} returning id", [password_hash, email]).fetchone()
        if row is None:
            return None
        connection.execute("delete from auth.sign_in_attempts where email = %s", [email])
    return Account(row[0], password_hash)
