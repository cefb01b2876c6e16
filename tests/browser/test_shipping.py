"""The wheel, unpacked far from the checkout."""

import shutil
import subprocess
import sys

from playwright.sync_api import expect

from tests.support.browser import click
from tests.support.tools import ROOT


def test_the_wheel_runs_the_app_with_its_theme_and_demo(tmp_path, start_app, open_page, session):
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path]
    subprocess.run(build, cwd=ROOT, check=True)
    site = tmp_path / "site packages"
    shutil.unpack_archive(next(tmp_path.glob("*.whl")), site, "zip")
    bundled = site / "evalgate_core" / "bundled"
    assert [path.name for path in (bundled / ".streamlit").iterdir()] == ["config.toml"]
    assert len(list(bundled.glob("sql/**/*.sql"))) == len(list(ROOT.glob("sql/**/*.sql")))
    # Recordings, templates and scripts are data files, which a build can leave out unnoticed.
    for path in ROOT.glob("evalgate_*/**/*.*"):
        if "__pycache__" not in path.parts:
            assert (site / path.relative_to(ROOT)).exists()

    page = open_page(start_app(PYTHONPATH=str(site)), session, color_scheme="dark")
    expect(page.get_by_test_id("stApp")).to_have_css("background-color", "rgb(15, 18, 26)")
    click(page, "Load demo data")
    expect(page.get_by_test_id("stMain")).to_contain_text("Block")
