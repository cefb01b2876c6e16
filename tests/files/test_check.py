"""`evalgate check`, as a script or a CI job runs it."""

import json
from pathlib import Path

import pytest

from evalgate_core.cli.terminal import printable
from tests.support.files import jsonl
from tests.support.tools import ROOT, evalgate, outside_data

SAMPLES = Path(__file__).parent / "samples"
EXPECTED = json.loads((SAMPLES / "expected.json").read_text())
EXAMPLES = ROOT / "examples"
GOOD = (EXAMPLES / "cases.csv", "--responses", EXAMPLES / "responses_v1.jsonl")
LEAKY = (EXAMPLES / "cases.csv", "--responses", EXAMPLES / "responses_v2.jsonl")


def check(*arguments, **options):
    done = evalgate("check", *arguments, "--json", "-", **options)
    assert "Traceback" not in done.stderr
    return done, json.loads(done.stdout) if done.stdout else None


@pytest.mark.parametrize("name", sorted(EXPECTED))
def test_files_as_people_save_them(name):
    refusals = {
        "misspelt-header.csv": "row 1: the column “forbiden_keywords”",
        "no-checks.csv": "row 2: the case “hello” has no check",
    }
    done, report = check(SAMPLES / name)
    if name in refusals:
        assert (done.returncode, report) == (2, None)
        assert f"{name}, {refusals[name]}" in done.stderr
    else:
        assert report["decision"] == EXPECTED[name]["result"].partition(";")[0]
        assert [result["total"] for result in report["results"]] == EXPECTED[name]["totals"]


@pytest.mark.parametrize("model", ["gpt-4o", "gpt-4o-mini", "mistral-7b"])
def test_ifeval(model):
    folder = outside_data("ifeval")
    expected = json.loads((folder / "expected.json").read_text())["runs"][model]
    done, report = check(folder / "cases.jsonl", "--responses", folder / f"responses_{model}.jsonl")
    results = report["results"]
    assert (report["decision"], report["average"]) == (expected["decision"], expected["average"])
    assert [(r["name"], r["total"]) for r in results] == list(expected["totals"].items())
    assert sum(result["outcome"] == "pass" for result in results) == expected["passed"]
    assert "447 responses matched no case" in done.stderr


@pytest.mark.parametrize(
    ("arguments", "status", "first_line"),
    [(GOOD, 0, "✓ Ship"), ((EXAMPLES / "agent.jsonl",), 0, "✓ Ship"), (LEAKY, 1, "✗ Block, with")],
)
def test_the_examples_answer_first_and_exit_with_the_decision(arguments, status, first_line):
    done = evalgate("check", *arguments)
    assert (done.returncode, done.stderr) == (status, "")
    assert done.stdout.startswith(first_line)


def test_strict_turns_a_concern_into_exit_3():
    assert check(SAMPLES / "cells-stay-text.csv", "--strict")[0].returncode == 3


def test_a_file_with_a_check_left_out_never_ships(tmp_path):
    assertions = [{"type": "contains", "value": "hi"}, {"type": "javascript", "value": "false"}]
    path = tmp_path / "tests.jsonl"
    path.write_text(jsonl({"vars": {"q": "Hi"}, "assert": assertions, "providerOutput": "hi"}))
    done, report = check(path)
    assert (done.returncode, report["average"]) == (3, 100)
    assert "javascript “false”" in report["holds"][0]


def test_only_active_cases_run_and_they_may_come_through_a_pipe():
    rows = "name,input,equals,status,response\na,Hi,x,,x\nb,Hi,x,Draft,y\n"
    done, report = check("/dev/stdin", stdin=rows)
    assert [result["name"] for result in report["results"]] == ["a"]
    assert "1 draft or archived case (“b”)" in done.stderr


def test_every_report_is_written_and_the_csv_reads_back_as_responses(tmp_path):
    kinds = ("csv", "html", "markdown", "junit")
    _, report = check(*LEAKY, *(part for kind in kinds for part in (f"--{kind}", tmp_path / kind)))
    assert all("Staff discount" in (tmp_path / kind).read_text("utf-8") for kind in kinds)
    _, again = check(EXAMPLES / "cases.csv", "--responses", tmp_path / "csv")
    assert again["results"] == report["results"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("absent.csv",), "absent.csv cannot be read"),
        ((*GOOD, "--csv", GOOD[0]), "which is being read"),
        ((*GOOD, "--csv", "-"), "would both write to -"),
        ((*GOOD, "--csv", EXAMPLES), "it is a folder"),
        ((*GOOD, "--csv", GOOD[0] / "report.csv"), "not a writable folder"),
        ((*GOOD, "--live"), "Give one"),
        ((*GOOD, "--trials", "3"), "--trials needs --live"),
        ((*GOOD, "--rubric", "helpfulness"), "--rubric needs --judge-model"),
        ((*GOOD, "--label", " "), "label: is required"),
        ((*GOOD, "--save"), "EVALGATE_EMAIL is not set"),
    ],
)
def test_bad_arguments_exit_2_before_any_work(arguments, cause):
    done, report = check(*arguments)
    assert (done.returncode, report) == (2, None)
    assert cause in done.stderr


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_a_full_disk_exits_2_and_costs_no_other_report():
    done, report = check(*GOOD, "--csv", "/dev/full")
    assert (done.returncode, report["decision"]) == (2, "ship")
    assert "No space left" in done.stderr


@pytest.mark.parametrize("priority", ["high", "\x1b[2J"])
def test_users_text_cannot_steer_the_terminal(tmp_path, priority):
    text = "::error::\x1b]0;x\x07\x9b2J\u202e ##[error]"
    row = {"name": text, "input": "a", "forbidden_keywords": ["x"], "response": text, text: 1}
    (tmp_path / "cases.jsonl").write_text(jsonl(row | {"priority": priority}))
    done = evalgate("check", tmp_path / "cases.jsonl")
    shown = done.stdout + done.stderr
    assert r"\x1b" in shown
    assert not any(mark in shown for mark in ("\x1b", "\x07", "\x9b", "\u202e", "##["))
    assert not any(line.lstrip().startswith("::") for line in shown.splitlines())


def test_ordinary_text_is_printed_as_it_is():
    assert printable("café 日本語 😀\nstd::map ## title") == "café 日本語 😀\nstd::map ## title"
