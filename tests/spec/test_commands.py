import json

import pytest

from evalgate_core.spec_agent import saved
from evalgate_core.spec_agent.files import recordings
from evalgate_core.spec_agent.measures import recorded_benchmarks
from evalgate_core.store.runs import list_runs
from evalgate_core.store.specs import list_specs
from tests.support.scripted_endpoint import WRITER, Say
from tests.support.spec_script import ANSWER, IDEA, MODEL_OPTIONS, WRONG_COPY, parts, script
from tests.support.tools import evalgate

PARTS = {"trace", "prd", "stories", "prototype", "scorecard"}


def test_a_person_answers_in_the_terminal_and_check_reads_the_result(endpoint, tmp_path):
    endpoint.script = script(first=WRONG_COPY)
    out = tmp_path / "spec.json"
    options = (*MODEL_OPTIONS, "--json", out, "--export", tmp_path)
    done = evalgate("spec", "run", IDEA, *options, env=endpoint.env, stdin=f"{ANSWER}\n")
    assert done.returncode == 0, done.stderr
    assert "Delivered revision 1, with 0 blocking defects" in done.stdout
    written = json.loads(out.read_text())
    assert set(written) > PARTS
    assert written["prototype"] == parts()["prototype"]
    assert {"prd.md", "stories.md", "prototype.html"} < {path.name for path in tmp_path.iterdir()}
    assert evalgate("spec", "check", out).returncode == 0


def test_a_failure_names_its_step_and_the_run_can_be_resumed(
    endpoint, tmp_path, session_env, session
):
    writer, out = script(), tmp_path / "spec.json"
    env = endpoint.env | session_env
    endpoint.script = lambda request: Say("{") if request.shape == "Prd" else writer(request)
    options = ("--save", "--json", out)
    failed = evalgate("spec", "run", "--case", "dog-walking", *MODEL_OPTIONS, *options, env=env)
    assert failed.returncode == 2
    assert "failed at the PRD step of the first draft" in failed.stderr
    endpoint.script = writer
    assert evalgate("spec", "run", "--resume", out, *options, env=env).returncode == 0
    assert [request.shape for request in endpoint.requests].count("Requirements") == 1
    assert [each.status for each in list_specs(session).items] == ["delivered"]


def test_a_failed_run_is_kept_even_without_json(endpoint, tmp_path):
    writer = script()
    endpoint.script = lambda request: Say("{") if request.shape == "Prd" else writer(request)
    arguments = ("spec", "run", "--case", "dog-walking", *MODEL_OPTIONS)
    failed = evalgate(*arguments, env=endpoint.env, cwd=tmp_path)
    [kept] = tmp_path.glob("spec-*.json")
    assert f"--resume {kept.name}" in failed.stderr
    assert "has not delivered a spec" in evalgate("spec", "check", kept).stderr


@pytest.mark.parametrize("command", [("run", IDEA), ("benchmark",)])
def test_a_judge_of_the_writers_family_is_refused_before_any_call(endpoint, tmp_path, command):
    models = ("--writer-model", WRITER, "--judge-model", WRITER)
    done = evalgate("spec", *command, *models, env=endpoint.env, cwd=tmp_path)
    assert (done.returncode, endpoint.requests) == (2, [])
    assert "same family" in done.stderr


def test_an_overridden_family_rule_is_said_in_the_report_and_the_run(endpoint, tmp_path):
    endpoint.script = script()
    models = ("--writer-model", WRITER, "--judge-model", WRITER, "--allow-same-family")
    done = evalgate(
        "spec", "benchmark", "--case", "dog-walking", *models, env=endpoint.env, cwd=tmp_path
    )
    assert "overrode" in (tmp_path / "spec-benchmark" / "report.md").read_text()
    assert done.stdout.count("overrode") == 2


def test_all_fourteen_cases_run_and_are_saved(endpoint, tmp_path, session_env, session):
    endpoint.script = script(first=WRONG_COPY)
    options = (*MODEL_OPTIONS, "--workers", 4, "--folder", tmp_path, "--save", "--json", "-")
    done = evalgate("spec", "benchmark", *options, env=endpoint.env | session_env)
    assert done.returncode == 3, done.stderr
    metrics = {each["name"]: each["reading"] for each in json.loads(done.stdout)["metrics"]}
    assert metrics["Blocking defects"] == "14 before repair, 0 after"
    (run,) = list_runs(session).items
    assert (run.tally.cases, run.is_complete, run.verdict.hold_count) == (14, True, 3)
    assert len(saved.latest_benchmark(session).cases) == 14


def test_replay_needs_no_endpoint_account_or_database(tmp_path):
    done = evalgate("spec", "replay", "--json", "-", env={"EVALGATE_HOME": str(tmp_path / "home")})
    written = json.loads(done.stdout)
    assert all(written[part] for part in PARTS)
    assert written["trace"]["setup"]["writer_model"] in done.stderr
    assert "critique" in [step["name"] for step in written["trace"]["steps"]]
    assert not (tmp_path / "home").exists()


def test_the_recordings_are_whole_and_one_is_adversarial():
    cases = [each for benchmark in recorded_benchmarks() for each in benchmark.cases]
    assert len(cases) == len(recordings()) >= 3
    assert any(each.good_outcome for each in cases)


def test_check_exits_1_and_names_the_defect(tmp_path):
    (file := tmp_path / "spec.json").write_text(json.dumps(parts(WRONG_COPY)))
    done = evalgate("spec", "check", file, "--json", "-")
    assert done.returncode == 1
    assert [row["number"] for row in json.loads(done.stdout)["checks"] if not row["passed"]] == [20]
    assert "no screen says “Book walk”" in done.stderr


@pytest.mark.parametrize(
    ("content", "said"),
    [("{", "is not JSON"), ("[]", "one JSON object"), ('{"prd": 1}', "interview: is required")],
)
def test_check_names_the_file_and_what_is_wrong_with_it(tmp_path, content, said):
    (file := tmp_path / "bad.json").write_text(content)
    done = evalgate("spec", "check", file)
    assert done.returncode == 2
    assert "bad.json" in done.stderr
    assert said in done.stderr


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (("run", IDEA, *MODEL_OPTIONS), "EVALGATE_MODEL_URL"),
        (("run", IDEA), "--writer-model"),
        (("run", " ", *MODEL_OPTIONS), "The idea is empty"),
        (("run", "--case", "cats", *MODEL_OPTIONS), "dog-walking"),
        (("replay", "nothing"), "neither a file nor"),
    ],
)
def test_bad_arguments_exit_2_with_the_remedy(arguments, said):
    done = evalgate("spec", *arguments)
    assert (done.returncode, "Traceback" in done.stderr) == (2, False)
    assert said in done.stderr
