"""A command does not wait for libraries that its work has no use for."""

import subprocess
import sys

from tests.support.tools import ROOT

HEAVY = {"altair", "jinja2", "numpy", "pandas", "psycopg", "scipy"}
LISTING_MODULES = """
import atexit, sys
atexit.register(lambda: print(*sys.modules))
from evalgate_core.cli.main import main
main()
"""


def imported_by(*arguments):
    command = [sys.executable, "-c", LISTING_MODULES, *arguments]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=True)
    return set(done.stdout.splitlines()[-1].split())


def test_check_and_compare_import_only_what_they_use(tmp_path):
    report = tmp_path / "report.json"
    files = ("examples/cases.csv", "--responses", "examples/responses_v1.jsonl")
    assert imported_by("check", *files, "--json", report) & HEAVY == set()
    assert imported_by("compare", report, report) & {"pandas", "scipy.stats", "altair"} == set()
