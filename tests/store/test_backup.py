import gzip
import io
import json
import shutil
import stat
from itertools import count, pairwise

import pytest

from evalgate_core.errors import InputError
from evalgate_core.files.reports.formats import FILE_KINDS, write_report
from evalgate_core.store import audit, cases, patches, runs
from evalgate_core.store.backup import restore_backup, write_backup
from evalgate_core.store.errors import UnavailableError
from tests.store.examples import case, events, many_cases, restart, run_of, save_unfinished
from tests.store.full_project import contents, fill_project
from tests.store.write_stored import BACKUP, CONTENTS
from tests.support.store_fixtures import account_env, new_account
from tests.support.tools import evalgate


@pytest.fixture
def file(tmp_path):
    return tmp_path / "project.evalgate"


def reports(session):
    run = runs.get_run(session, runs.list_runs(session).items[0].id)
    for kind in FILE_KINDS:
        write_report(run, kind, out := io.BytesIO())
        yield out.getvalue()


def rewrite(file, change):
    lines = gzip.decompress(file.read_bytes()).splitlines(keepends=True)
    file.write_bytes(gzip.compress(b"".join(change(lines))))


def test_a_project_moves_to_supabase_and_back_with_equal_reports(
    embedded_settings, supabase_settings, file
):
    stops = [
        new_account(each) for each in (embedded_settings, supabase_settings, embedded_settings)
    ]
    fill_project(stops[0])
    for source, target in pairwise(stops):
        written = write_backup(source, file)
        assert sorted(written) == sorted(source.call("describe_backup")["tables"])
        assert restore_backup(target, file) == written
        assert contents(target) == contents(stops[0])
    assert list(reports(stops[2])) == list(reports(stops[0]))
    newest, *older = audit.list_events(stops[1]).items
    assert (newest.action, newest.restored) == ("restored", False)
    assert all(event.restored for event in older)


def test_the_commands_move_a_project_of_many_pages(embedded_settings, session, session_env, file):
    runs.save_checked_run(session, run := run_of(many_cases(5100, size=500)))
    target = new_account(embedded_settings)
    for command, env in (
        ("backup", session_env),
        ("restore", account_env(embedded_settings, target)),
    ):
        done = evalgate(command, file, env=env)
        assert done.returncode == 0, done.stderr
        assert "5,100 cases, 1 prompt version and 1 run" in done.stderr
    assert stat.S_IMODE(file.stat().st_mode) == 0o600
    assert runs.get_run(target, run.id) == run
    cases.create_case(target, case("Added later"))
    assert list(cases.case_names(target).values())[-2:] == ["Case 5099", "Added later"]


def test_the_stored_fixture_opens_whole_after_every_later_patch(own_settings, monkeypatch):
    header = json.loads(gzip.decompress(BACKUP.read_bytes()).splitlines()[0])
    older = shutil.copytree(patches.SQL_FOLDER, own_settings.home.with_name("sql"))
    for patch in patches.missing_patches(header["patches"]):
        (older / patch.name).unlink()
    with monkeypatch.context() as then:
        then.setattr(patches, "SQL_FOLDER", older)
        restore_backup(upgraded := new_account(own_settings), BACKUP)
    upgraded.server.close()
    restart(own_settings)
    restore_backup(restored := new_account(own_settings), BACKUP)
    expected = json.loads(gzip.decompress(CONTENTS.read_bytes()))
    assert contents(upgraded) == contents(restored) == expected
    upgraded.server.close()


def test_a_restore_never_overwrites(any_session):
    cases.create_case(any_session, case())
    with pytest.raises(InputError, match="already has cases"):
        restore_backup(any_session, BACKUP)
    assert list(cases.case_names(any_session).values()) == ["Refund"]


def test_an_emptied_project_takes_its_own_backup_and_keeps_its_history(session, file):
    stored = cases.create_case(session, case())
    write_backup(session, file)
    cases.delete_cases(session, [stored.id])
    restore_backup(session, file)
    assert cases.all_cases(session) == [stored]
    assert [action for _, action, _ in events(session)] == ["created", "deleted", "restored"]


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda file: file.write_bytes(file.read_bytes()[:-20]), "damaged"),
        (lambda file: file.write_text("name,input"), "not an EvalGate backup"),
        (lambda file: file.write_bytes(b""), "not an EvalGate backup"),
        (lambda file: file.unlink(), "cannot be read"),
        (lambda file: rewrite(file, lambda lines: lines[:-1]), "incomplete"),
        (lambda file: rewrite(file, lambda lines: [lines[0], *lines[2:]]), "incomplete"),
        (lambda file: rewrite(file, lambda lines: [lines[0].replace(b"[1,", b"[999,")]), "newer"),
    ],
)
def test_a_bad_file_restores_nothing_and_a_good_one_then_works(session, file, damage, cause):
    damage(shutil.copy(BACKUP, file))
    with pytest.raises(InputError, match=cause):
        restore_backup(session, file)
    assert (cases.count_cases(session).total, events(session)) == (0, [])
    assert restore_backup(session, BACKUP)["cases"] == cases.count_cases(session).total


def test_a_backup_leaves_out_an_unfinished_run(session, file):
    save_unfinished(session, run_of())
    assert write_backup(session, file) == {}


def test_a_backup_replaces_only_a_backup_and_only_with_a_consistent_one(session, file, monkeypatch):
    file.write_text("my notes")
    with pytest.raises(InputError, match="is not a backup"):
        write_backup(session, file)
    shutil.copy(BACKUP, file)
    cases.create_case(session, case())
    send, names = session._send, map(str, count())

    def keep_editing(function, arguments):
        if function == "backup_rows" and arguments["table_name"] == b'"prompts"':
            cases.create_case(session, case(next(names)))
        return send(function, arguments)

    monkeypatch.setattr(session, "_send", keep_editing)
    with pytest.raises(UnavailableError, match="kept changing"):
        write_backup(session, file)
    assert list(file.parent.iterdir()) == [file]
    assert file.read_bytes() == BACKUP.read_bytes()


def test_an_empty_project_never_replaces_a_backup(session, embedded_settings, file):
    cases.create_case(session, case())
    write_backup(session, file)
    before = file.read_bytes()
    with pytest.raises(InputError, match="evalgate restore"):
        write_backup(new_account(embedded_settings), file)
    assert file.read_bytes() == before
