"""The embedded server's life: sharing, patching, being killed, and running out of disk."""

import os
import random
import shutil
import signal
import stat
import subprocess
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path

import psycopg
import pytest

from evalgate_core.store import cases, patches, runs
from evalgate_core.store.embedded import binaries, transport
from evalgate_core.store.embedded.server import server_at
from evalgate_core.store.errors import SchemaError, UnavailableError
from tests.store.examples import case, events, many_cases, restart, run_of
from tests.support.store_fixtures import account_env, new_account
from tests.support.tools import ROOT, evalgate

KILLS = 20
# Saves the runs whose ids it is given, then waits to be killed.
SAVER = """
import sys
from uuid import UUID
from evalgate_core.cli.accounts import command_session
from evalgate_core.store import runs, session
from tests.store.examples import many_cases, run_of
session.BATCH_BYTES = 100_000
user, run = command_session(), run_of(many_cases(1000, size=1000))
print(flush=True)
for run_id in sys.argv[1:]:
    runs.save_run(user, run.model_copy(update={"id": UUID(run_id)}))
input()
"""


def start_saver(settings, user, *run_ids):
    saver = subprocess.Popen(
        [sys.executable, "-c", SAVER, *map(str, run_ids)],
        env=os.environ | account_env(settings, user),
        cwd=ROOT,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
    )
    assert saver.stdout.readline()
    return saver


def server_pid(cluster):
    return int((cluster.data / "postmaster.pid").read_text().split()[0])


def kill(*pids):
    for pid in pids:
        with suppress(ProcessLookupError):
            os.kill(pid, signal.SIGKILL)


def stored_results(user):
    with user.server.transaction() as owner:
        return owner.execute("select count(*) from evalgate.results").fetchone()[0]


def test_the_server_is_private_and_loosens_no_permission(own_settings):
    server = new_account(own_settings).server
    with server.transaction() as owner:
        assert owner.execute("show listen_addresses").fetchone() == ("",)
    for folder in (own_settings.home.parent, server.cluster.data, server.cluster.socket_folder()):
        assert stat.S_IMODE(folder.stat().st_mode) == 0o700
    assert server.cluster.data.stat().st_uid != 0


def test_the_last_one_out_stops_the_server_even_after_another_was_killed(own_settings):
    user = new_account(own_settings)
    cluster, sockets = user.server.cluster, user.server.cluster.socket_folder()
    with start_saver(own_settings, user) as other:
        user.server.close()
        assert cluster.is_running()
        other.kill()
    done = evalgate("reset-password", env=account_env(own_settings, user))
    assert done.returncode == 0, done.stderr
    assert not cluster.is_running()
    assert not sockets.exists()


def test_a_copy_of_the_folder_opens_even_if_its_pid_is_now_another_programs(own_settings):
    user = new_account(own_settings)
    cases.create_case(user, case())
    user.server.close()
    copy = own_settings.home.with_name("copy")
    shutil.copytree(own_settings.home, copy)
    shutil.rmtree(own_settings.home)
    copy.rename(own_settings.home)
    (user.server.cluster.data / "postmaster.pid").write_text(f"{os.getpid()}\n")
    assert cases.count_cases(user).total == 1


def test_a_server_whose_socket_was_cleaned_away_is_restarted(own_settings):
    user = new_account(own_settings)
    shutil.rmtree(user.server.cluster.socket_folder())
    user.server._idle.pop().close()
    assert cases.count_cases(user).total == 0


def test_the_app_killed_while_saving_loses_and_doubles_nothing(own_settings):
    user, moments = new_account(own_settings), random.Random(1)
    run = run_of(many_cases(1000, size=1000))
    made = [run.model_copy(update={"id": run_of().id}) for _ in range(KILLS)]
    for each in made:
        with start_saver(own_settings, user, each.id) as saver:
            time.sleep(moments.uniform(0, 0.15))
            saver.kill()
        if each.id in [summary.id for summary in runs.list_runs(user).items]:
            assert runs.get_run(user, each.id).results == run.results
        runs.save_run(user, each)
        assert runs.get_run(user, each.id).results == run.results
    assert (len(events(user)), stored_results(user)) == (KILLS, KILLS * 1000)


def test_postgres_killed_while_saving_loses_and_doubles_nothing(own_settings):
    user, moments = new_account(own_settings), random.Random(2)
    cluster = user.server.cluster
    run = run_of(many_cases(2000, size=1000))
    made = [run.model_copy(update={"id": run_of().id}) for _ in range(KILLS)]
    for each in made:
        with user.server.transaction() as owner:
            query = "select pid from pg_stat_activity where backend_type = 'client backend'"
            backends = [pid for (pid,) in owner.execute(query)]
        doomed = server_pid(cluster)
        killer = threading.Timer(moments.uniform(0, 0.15), kill, [doomed, *backends])
        killer.start()
        runs.save_run(user, each)
        killer.join()
        while cluster.is_running() and server_pid(cluster) == doomed:
            time.sleep(0.01)
    assert all(runs.get_run(user, each.id) == each for each in made)
    assert (len(events(user)), stored_results(user)) == (KILLS, KILLS * 2000)


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs Linux's always-full device")
def test_a_full_disk_is_named_and_the_run_saves_once_there_is_room(own_settings):
    user, run = new_account(own_settings), run_of()
    with user.server.transaction() as owner:
        (file,) = owner.execute("select pg_relation_filepath('evalgate.result_details')").fetchone()
    user.server.close()
    table = user.server.cluster.data / file
    kept = table.rename(own_settings.home / "kept")
    table.symlink_to("/dev/full")
    with pytest.raises(UnavailableError, match="disk is full"):
        runs.save_run(user, run)
    assert runs.list_runs(user).items == []
    user.server.close()
    kept.replace(table)
    runs.save_run(user, run)
    assert (runs.get_run(user, run.id), stored_results(user)) == (run, 1)


def test_new_patches_apply_together_or_not_at_all_and_older_code_is_refused(
    own_settings, monkeypatch
):
    user = new_account(own_settings)
    folder = shutil.copytree(patches.SQL_FOLDER, own_settings.home / "sql")
    (folder / "901_new.sql").write_text("create table new (); call evalgate.finish_patch(901, '');")
    (folder / "902_broken.sql").write_text("select 1 / 0;")
    with monkeypatch.context() as newer:
        newer.setattr(patches, "SQL_FOLDER", folder)
        with pytest.raises(SchemaError, match=r"902_broken\.sql could not be applied"):
            restart(own_settings)
        assert 901 not in user.call("applied_patches")
        user.server.close()
        (folder / "902_broken.sql").unlink()
        restart(own_settings)
    with pytest.raises(SchemaError, match=r"newer than this EvalGate.*901"):
        restart(own_settings)


def test_data_of_another_major_version_gets_its_own_programs(tmp_path, monkeypatch):
    installed = []
    monkeypatch.setattr(binaries, "default_home", lambda: tmp_path)
    monkeypatch.setattr(binaries, "_install", lambda prefix, major: installed.append(major))
    assert binaries.find_binaries(tmp_path, 99, {}) == tmp_path / "postgresql-99" / "bin"
    monkeypatch.setattr(binaries, "_machine_folders", list)
    assert binaries.find_binaries(tmp_path, None, {}) == tmp_path / "postgresql-17" / "bin"
    assert installed == [99, 17]


def test_a_home_that_is_a_file_names_the_setting(own_settings):
    own_settings.home.touch()
    with pytest.raises(UnavailableError, match="EVALGATE_HOME"):
        new_account(own_settings)


def test_calls_time_out_and_stable_ones_are_read_only_as_on_supabase(own_settings, monkeypatch):
    monkeypatch.setattr(transport, "STATEMENT_TIMEOUT", "1s")
    user = new_account(own_settings)
    with user.server.transaction() as owner:
        owner.execute("create function nap() returns text return pg_sleep(30)::text")
        owner.execute(
            "create function mode() returns text stable "
            "return current_setting('transaction_read_only')"
        )
    assert user.call("mode") == "on"
    with pytest.raises(UnavailableError, match="took too long"):
        user.call("nap")


def test_a_server_that_refuses_connections_is_reported_with_its_reason(own_settings):
    server = server_at(own_settings.home)
    with server.transaction():
        pass
    with psycopg.connect(dbname="template1", autocommit=True, **server.cluster.address()) as other:
        other.execute("alter database postgres allow_connections false")
    with (
        server.transaction(),
        pytest.raises(UnavailableError, match="not currently accepting"),
        server.transaction(),
    ):
        pass
