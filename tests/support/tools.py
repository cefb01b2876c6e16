"""What tests need from the machine."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


def missing(what):
    """Skips a test whose tool or data is absent. CI installs them all, so there it fails."""
    if os.environ.get("CI"):
        pytest.fail(f"{what} is missing")
    pytest.skip(f"{what} is missing")


def outside_data(*parts):
    """A path in the folder of public data sets, which are not part of this repository."""
    folder = os.environ.get("EVALGATE_OUTSIDE_DATA")
    if not folder:
        pytest.skip("EVALGATE_OUTSIDE_DATA does not name the folder of public data sets")
    return Path(folder, *parts)


def evalgate(*arguments, env=None, cwd=None, stdin=""):
    """Runs the real command in its own process."""
    return subprocess.run(
        [sys.executable, "-m", "evalgate_core", *map(str, arguments)],
        env={**os.environ, "PYTHONPATH": str(ROOT), **(env or {})},
        cwd=cwd,
        input=stdin,
        capture_output=True,
        encoding="utf-8",
        timeout=300,
        check=False,
    )
