"""`evalgate check --save` on the embedded database, and what a failure after paid calls keeps."""

from pathlib import Path

import pytest

from evalgate_core.domain.cases import Case
from evalgate_core.domain.prompts import Prompt
from evalgate_core.store import cases, projects, prompts, runs
from tests.support.scripted_endpoint import WRITER
from tests.support.tools import ROOT, evalgate, outside_data

EXAMPLES = ROOT / "examples"
GOOD = ("check", EXAMPLES / "cases.csv", "--responses", EXAMPLES / "responses_v1.jsonl", "--save")


def test_saving_adds_what_the_registry_lacks_and_counts_what_it_has(session, session_env):
    own = [Case(name=name, input="Hi", equals="x") for name in ("Refund window", "Not in the file")]
    cases.import_cases(session, own)
    done = evalgate(*GOOD, "--prompt-file", EXAMPLES / "support.txt", env=session_env)
    assert done.stdout.startswith("✓ Ship (7 of 8 active cases)")
    assert "another definition of 1 case (“Refund window”)" in done.stderr
    stored = [row.case for row in cases.all_cases(session)]
    assert (stored[:2], len(stored)) == (own, 8)
    (run,) = runs.list_runs(session).items
    assert run.prompt.title == "support · v1"
    assert str(run.id) in done.stderr


def test_the_projects_forbidden_keywords_apply(session, session_env):
    projects.set_forbidden_keywords(session, ["newsletter"])
    assert evalgate(*GOOD, env=session_env).returncode == 1
    assert runs.list_runs(session).items[0].prompt.name == "Unspecified prompt"


def test_a_known_label_with_other_text_is_refused(session, session_env, tmp_path):
    def save(text, *options):
        (tmp_path / "bot.txt").write_bytes(text)
        return evalgate(*GOOD, "--prompt-file", tmp_path / "bot.txt", *options, env=session_env)

    assert save(b"Be kind.\n").returncode == 0
    assert save(b"Be kind.\r\n").returncode == 0
    refused = save(b"Be brief.\n")
    assert (refused.returncode, "other text" in refused.stderr) == (2, True)
    assert save(b"Be brief.\n", "--label", "v2").returncode == 0
    assert len(prompts.list_prompts(session)) == 2
    assert len(runs.list_runs(session).items) == 3


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_a_report_that_cannot_be_written_loses_no_paid_response(endpoint):
    live = ("check", EXAMPLES / "cases.csv", "--live", "--model", WRITER)
    failed = evalgate(*live, "--json", "/dev/full", env=endpoint.env)
    assert (failed.returncode, "answers are kept" in failed.stderr) == (2, True)
    again = evalgate(*live, "--csv", "-", env=endpoint.env)
    assert "You said: How much is delivery?" in again.stdout
    assert len(endpoint.requests) == 7


def test_a_save_that_fails_exits_2_and_loses_no_paid_response(session, session_env, endpoint):
    version = prompts.create_prompt(session, Prompt())

    def archive_the_prompt(request):
        prompts.set_prompt_status(session, [version.id], "archived")
        return "An answer"

    endpoint.script = archive_the_prompt
    live = ("check", EXAMPLES / "cases.csv", "--live", "--model", WRITER, "--save")
    failed = evalgate(*live, env=session_env | endpoint.env)
    assert (failed.returncode, "The run was not saved" in failed.stderr) == (2, True)
    prompts.set_prompt_status(session, [version.id], "active")
    assert evalgate(*live, env=session_env | endpoint.env).returncode == 3
    assert (len(endpoint.requests), len(runs.list_runs(session).items)) == (7, 1)


def test_ifeval_is_saved_whole(session, session_env):
    folder = outside_data("ifeval")
    files = (folder / "cases.jsonl", "--responses", folder / "responses_gpt-4o.jsonl")
    assert evalgate("check", *files, "--save", env=session_env).returncode == 1
    run = runs.get_run(session, runs.list_runs(session).items[0].id)
    assert (run.verdict.average, len(run.results), run.is_complete) == (97.28, 94, True)
