"""The conventions of `sql/`, checked in the catalog so that they cover every patch."""

import pytest

OURS = "in ('evalgate'::regnamespace, 'public'::regnamespace)"
OFFENDERS = {
    "table without row-level security": f"""
        select relname from pg_class
        where relnamespace {OURS} and relkind = 'r' and not relrowsecurity""",
    "view that runs as its owner": f"""
        select relname from pg_class where relnamespace {OURS} and relkind = 'v'
            and coalesce(reloptions::text, '') !~ 'security_invoker'""",
    "function with an open search path": f"""
        select proname from pg_proc where pronamespace {OURS} and prosqlbody is null
            and coalesce(proconfig::text, '') !~ 'search_path=evalgate'""",
    "unexpected function that runs as its owner": f"""
        select proname from pg_proc where pronamespace {OURS} and prosecdef
            and proname not in ('log_event', 'begin_restore', 'restore_rows', 'finish_restore')""",
    "function that the Data API would cut at 1,000 rows": """
        select proname from pg_proc where pronamespace = 'public'::regnamespace and proretset""",
    "refusal without a status": f"""
        select proname from pg_proc where pronamespace {OURS} and
            regexp_count(prosrc, 'raise exception') <> regexp_count(prosrc, 'errcode = .PT4')""",
    "foreign key that leaves out the project": f"""
        select conname from pg_constraint where connamespace {OURS} and contype = 'f'
            and conrelid::regclass::text !~ 'profiles|projects'
            and pg_get_constraintdef(oid) !~ '^FOREIGN KEY .project_id'""",
    "foreign key without an index": f"""
        select conname from pg_constraint
        where connamespace {OURS} and contype = 'f' and not exists (
            select from pg_index where indrelid = conrelid and indpred is null
                and (indkey::int2[])[0:cardinality(conkey) - 1] @> conkey)""",
    "sequence, which a restore would leave behind": f"""
        select relname from pg_class where relnamespace {OURS} and relkind = 'S'""",
}


@pytest.mark.parametrize("offender", OFFENDERS)
def test_the_schema_has_no(session, offender):
    with session.server.transaction() as owner:
        assert owner.execute(OFFENDERS[offender]).fetchall() == []
