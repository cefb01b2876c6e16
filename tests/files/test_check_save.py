"""`evalgate check --save`, on the embedded database."""

from evalgate_core.domain.cases import Case
from evalgate_core.store import cases, projects, prompts, runs
from tests.support.tools import ROOT, evalgate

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
