"""A second user and an anonymous caller, against every table and function in the catalog."""

import json
from contextlib import contextmanager, suppress
from uuid import uuid4

import psycopg
import pytest
from postgrest import APIError

from evalgate_core.errors import EvalGateError
from evalgate_core.store import projects, runs
from evalgate_core.store.supabase.transport import new_client
from tests.store.examples import run_of, save_unfinished
from tests.store.full_project import MARK, fill_project
from tests.support.store_fixtures import new_account

OWNER_COLUMNS = {"profiles": "id", "projects": "owner"}
SHARED_TABLES = {"patches", "project_tables"}
FUNCTIONS = """
    select proname, coalesce(proargnames, '{}'), proargtypes::regtype[]::text[], provolatile = 'v'
    from pg_proc where pronamespace = 'public'::regnamespace order by provolatile, proname
"""
RELATIONS = """
    select relname from pg_class
    where relnamespace in ('evalgate'::regnamespace, 'public'::regnamespace) and relkind = any(%s)
"""


class World:
    """One filled project, and the database as its administrator sees it."""

    def __init__(self, settings, transaction):
        self.settings, self.transaction = settings, transaction
        self.first = new_account(settings)
        fill_project(self.first)
        save_unfinished(self.first, run_of(text=MARK))
        self.project = projects.get_project(self.first).id
        self.tables = [
            name for (name,) in self.query(RELATIONS, ["r"]) if name not in SHARED_TABLES
        ]
        self.views = [name for (name,) in self.query(RELATIONS, ["v"])]

    def query(self, statement, *parameters):
        with self.transaction() as connection:
            return connection.execute(statement, parameters or None).fetchall()

    def of_first(self, table):
        if table in OWNER_COLUMNS:
            return f"{OWNER_COLUMNS[table]} = '{self.first.user_id}'"
        return f"project_id = '{self.project}'"

    def rows(self):
        query = "select to_jsonb(t) from evalgate.{} t where {} order by 1"
        return {
            table: [row for (row,) in self.query(query.format(table, self.of_first(table)))]
            for table in self.tables
        }

    def calls(self):
        """Every function, once for each of the first user's marked rows and each way to filter."""
        rows = [row for table in self.rows().values() for row in table if MARK in json.dumps(row)]
        ids = sorted({row["id"] for row in rows if "id" in row and "entity" not in row})
        for function, names, types, writes in self.query(FUNCTIONS):
            for row_id in ids if "uuid" in types else ids[:1]:
                for text in ("", MARK, "cases") if "text" in types else ("",):
                    values = {"uuid": row_id, "uuid[]": ids, "text": text, "text[]": []}
                    values |= {"integer": 0, "boolean": True, "jsonb": {"id": row_id}}
                    arguments = {n: values.get(t) for n, t in zip(names, types, strict=False)}
                    sizes = {"page_size", "most", "budget"} & arguments.keys()
                    absent = {"after"} & arguments.keys() if function != "list_cases" else ()
                    yield (
                        function,
                        arguments | dict.fromkeys(sizes, 100) | dict.fromkeys(absent),
                        writes,
                    )

    @contextmanager
    def acting_as(self, user):
        subject = str(user.user_id) if user else None
        claims = {
            "request.jwt.claims": json.dumps({"sub": subject}),
            "request.jwt.claim.sub": subject,
        }
        with self.transaction() as connection:
            for setting in claims.items():
                connection.execute("select set_config(%s, %s, true)", setting)
            connection.execute(f"set local role {'authenticated' if user else 'anon'}")
            yield connection

    def attempt(self, user, statement):
        """How many rows the statement reached. A refusal reaches none."""
        with (
            self.acting_as(user) as connection,
            suppress(psycopg.errors.InsufficientPrivilege),
            connection.transaction(),
        ):
            return connection.execute(statement).rowcount
        return 0


@pytest.fixture(scope="module", params=["embedded", "supabase"])
def world(request, embedded_settings):
    if request.param == "embedded":
        return World(embedded_settings, new_account(embedded_settings).server.transaction)
    lite = request.getfixturevalue("lite")
    return World(lite.settings(), lite.transaction)


def answer(user, function, arguments):
    try:
        return json.dumps(user.call(function, **arguments))
    except EvalGateError as error:
        return "" if MARK in arguments.values() else str(error)  # It may quote its argument.


def test_the_first_user_has_rows_in_every_table_and_the_probes_find_them(world):
    assert [table for table, rows in world.rows().items() if not rows] == []
    for table in world.tables:
        assert world.attempt(world.first, f"select from evalgate.{table}") > 0
    found = {
        function
        for function, arguments, writes in world.calls()
        if not writes and MARK in answer(world.first, function, arguments)
    }
    assert found >= {
        "get_cases",
        "get_drafts",
        "get_run",
        "get_results",
        "backup_rows",
        "list_runs",
    }


def test_no_function_gives_a_second_user_anything_of_the_first(world):
    before, calls = world.rows(), list(world.calls())
    second = new_account(world.settings)
    for function, arguments, writes in calls:
        # A write that carried the mark would put it into the second user's own project.
        if not (writes and MARK in arguments.values()):
            assert MARK not in answer(second, function, arguments), function
    assert world.rows() == before


@pytest.mark.parametrize("signed_in", [True, False], ids=["second user", "anonymous"])
def test_no_table_or_view_lets_anyone_else_read_or_write(world, signed_in):
    before, user = world.rows(), new_account(world.settings) if signed_in else None
    for view in world.views:
        assert world.attempt(user, f"select from evalgate.{view}") == 0, view
    for table in world.tables:
        name, where = f"evalgate.{table}", world.of_first(table)
        row = psycopg.sql.quote(json.dumps(before[table][0] | {"id": str(uuid4())}))
        statements = [
            f"select from {name} where {where}",
            f"delete from {name} where {where}",
            f"insert into {name} select * from json_populate_record(null::{name}, {row})",
            *(
                f'update {name} set "{column}" = "{column}" where {where}'
                for column in before[table][0]
            ),
        ]
        assert [each for each in statements if world.attempt(user, each)] == []
    assert world.rows() == before


def test_an_anonymous_caller_may_call_no_function(world):
    assert not world.query(
        "select proname from pg_proc where has_function_privilege('anon', oid, 'execute') "
        "and pronamespace in ('evalgate'::regnamespace, 'public'::regnamespace)"
    )
    if world.settings.supabase:
        client = new_client(world.settings.supabase)
        for function, arguments in {name: given for name, given, _ in world.calls()}.items():
            with pytest.raises(APIError, match="permission denied"):
                client.rpc(function, arguments).execute()


def test_the_data_api_reaches_no_table_and_no_helper(supabase_settings):
    client = new_account(supabase_settings).client
    event = {"entity": "run", "action": "decided", "entity_id": None, "subject": "Forged"}
    for api in (client, client.schema("evalgate")):
        for request in (api.table("projects").select("*"), api.rpc("log_event", event)):
            with pytest.raises(APIError):
                request.execute()


def test_even_its_owner_cannot_change_a_saved_run_or_the_audit_trail(world):
    saved = f"run_id = '{runs.list_runs(world.first).items[0].id}'"
    statements = [
        "update evalgate.runs set decision = 'ship' where finished",
        "update evalgate.runs set finished = false where finished",
        "update evalgate.results set total = 100",
        "delete from evalgate.results",
        "delete from evalgate.result_details",
        f"insert into evalgate.results select * from evalgate.results where {saved}",
        f"insert into evalgate.result_details select * from evalgate.result_details where {saved}",
        "insert into evalgate.audit_events select * from evalgate.audit_events",
        "update evalgate.audit_events set subject = ''",
        "delete from evalgate.audit_events",
        "delete from evalgate.projects",
        "delete from evalgate.patches",
    ]
    assert [each for each in statements if world.attempt(world.first, each)] == []


def test_a_row_cannot_point_into_another_project(world):
    second, draft = new_account(world.settings), world.rows()["drafts"][0]
    with (
        world.acting_as(second) as connection,
        pytest.raises(psycopg.errors.ForeignKeyViolation),
        connection.transaction(),
    ):
        connection.execute(
            "insert into evalgate.drafts values (evalgate.my_project(), %s, %s, '{}')",
            [draft["prompt_id"], draft["case_id"]],
        )
