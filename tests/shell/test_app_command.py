"""`evalgate app` refuses before it serves."""

import socket
from importlib.metadata import version

from tests.support.tools import evalgate


def test_a_port_in_use_is_named():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        done = evalgate("app", "--port", port)
    assert done.returncode == 2
    assert f"Cannot listen on 127.0.0.1:{port}" in done.stderr


def test_half_of_the_supabase_settings_is_refused(tmp_path):
    done = evalgate(env={"SUPABASE_KEY": "sb_publishable_x"}, cwd=tmp_path)
    assert done.returncode == 2
    assert "SUPABASE_URL is not set" in done.stderr


def test_the_version_is_printed_without_starting_the_app():
    done = evalgate("--version")
    assert (done.returncode, done.stdout) == (0, f"EvalGate {version('evalgate-app')}\n")
