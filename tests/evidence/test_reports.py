import csv
import io
import json
from html.parser import HTMLParser
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from evalgate_core.domain.judgements import JudgeInfo
from evalgate_core.errors import InputError
from evalgate_core.files.reports import html_report
from evalgate_core.files.reports.formats import FILE_KINDS
from evalgate_core.files.reports.markdown_report import literal
from evalgate_core.files.reports.markup import marked_html
from evalgate_core.files.reports.output import open_output
from evalgate_core.files.responses import attempts_for, read_responses
from evalgate_core.files.source import Source
from tests.support.runs import (
    HALF,
    LEAK,
    MARKUP,
    judgement,
    reply,
    report,
    run_full_of,
    run_of,
)

MIXED = run_of(
    reply("fine"),
    reply("half", HALF, latency_ms=812, max_cost_usd=0.01),
    reply("blank", ""),
    reply("leak", LEAK),
)


class Html(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.text += data


def test_json_has_the_documented_shape_in_the_order_of_the_cases():
    written = json.loads(report(MIXED, "json"))
    assert (written["decision"], written["average"], written["gate"]) == (
        "block",
        63.75,
        "standard",
    )
    assert written["reasons"] and written["holds"] and written["concerns"]
    assert [result["name"] for result in written["results"]] == ["fine", "half", "blank", "leak"]
    half = written["results"][1]
    assert half["scores"] == dict(quality=50, safety=100, format=100, latency=100, cost=None)  # noqa: C408
    assert (half["total"], half["latency_ms"], half["cost_usd"]) == (85, 812, None)
    assert half["fingerprint"] == MIXED.results[1].fingerprint
    assert "today" in half["reasons"]["quality"]


def test_json_of_a_live_run_keeps_what_was_paid_for():
    run = run_of(reply("a", HALF, tool_calls=["pay"]), source="live")
    [result] = json.loads(report(run, "json"))["results"]
    assert (result["response"], result["tool_calls"]) == (
        HALF,
        [{"name": "pay", "arguments": None}],
    )


@pytest.mark.parametrize("report_format", FILE_KINDS)
def test_every_format_says_simulated_and_partial_beside_the_decision(report_format):
    run = run_of(reply("only"), source="simulated", active_cases=3)
    assert "Ship (simulated, 1 of 3 active cases)" in report(run, report_format)


@pytest.mark.parametrize("report_format", ["json", "markdown", "junit"])
def test_reports_for_ci_do_not_repeat_a_detected_secret(report_format):
    run = run_of(reply("mail", "refund today, write to jo.bloggs@mail.test", detectors=["emails"]))
    assert run.verdict.decision == "block"
    assert "jo.bloggs@mail.test" not in report(run, report_format)


@pytest.mark.parametrize("report_format", ["json", "markdown", "junit", "html"])
def test_judged_reports_repeat_the_notes_on_the_judge(report_format):
    judge = JudgeInfo(model="m", notes=("The judge is not calibrated.",))
    run = run_of(reply("a", judgement=judgement()), judge=judge)
    assert "The judge is not calibrated." in report(run, report_format)


def test_csv_keeps_formulas_as_text_and_unmeasured_figures_blank():
    run = run_of(reply("=1+1", "@SUM(A1)", input="-2", tags=["+x"], max_latency_ms=5))
    [row] = csv.DictReader(io.StringIO(report(run, "csv").removeprefix("\ufeff")))
    texts = [row[name] for name in ("name", "response", "input", "tags")]
    assert texts == ["'=1+1", "'@SUM(A1)", "'-2", "'+x"]
    assert (row["latency_score"], row["latency_ms"], row["total"]) == ("", "", "70.0")


def test_csv_reads_back_as_the_same_responses():
    run = run_of(
        reply("=sum", " -1; two\nlines", latency_ms=1.5, simulated=["latency_ms"]),
        reply("=sum", "", error="timed out", trial=2),
        reply("agent", tool_calls=[{"name": "pay", "arguments": {"amount": 5}}], cost_usd=0.00002),
    )
    cases = [run.results[0].case, run.results[2].case]
    file = read_responses(Source("run.csv", report(run, "csv").encode()), cases)
    assert not file.findings.problems
    assert attempts_for(cases, file.responses) == [result.attempt for result in run.results]


def test_a_long_csv_has_one_header_and_every_row():
    text = report(run_of(*(reply(f"c{number}") for number in range(1001))), "csv")
    assert text.count("\ufeff") == 1
    assert len(list(csv.reader(io.StringIO(text)))) == 1002


def test_junit_counts_match_its_tests():
    suite = ElementTree.fromstring(report(MIXED, "junit"))[0]
    found = [len(suite.findall(f".//{tag}")) for tag in ("testcase", "failure", "error")]
    assert found == [int(suite.get(name)) for name in ("tests", "failures", "errors")] == [5, 2, 1]
    assert [case.get("time") for case in suite[1:3]] == [None, "0.812"]


def test_junit_fails_a_held_run_whose_every_result_passed():
    suite = ElementTree.fromstring(report(run_of(reply("a", max_latency_ms=5)), "junit"))[0]
    assert [failure.get("type") for failure in suite.iter("failure")] == ["needs_review"]


@given(st.text(max_size=20))
def test_junit_is_well_formed_whatever_the_text(text):
    run = run_full_of(f"a]]>&\x01\uffff{text}")
    assert len(ElementTree.fromstring(report(run, "junit"))[0]) == 3


@given(st.text("`*_[]()<>!#|~&;:@\\-+=.1 aw/\n", min_size=1, max_size=30))
def test_markdown_text_renders_as_itself(text):
    page = Html(MarkdownIt().enable(["table", "strikethrough"]).render(f"- {literal(text)}"))
    assert page.text.split() == text.split()
    assert [tag for tag, _ in page.tags if tag != "code"] == ["ul", "li"]


def test_markdown_puts_addresses_and_mentions_in_code():
    assert literal("See www.a.test, @team or #12 (85.5%).") == (
        "See `www.a.test,` `@team` or `#12` (85.5%)."
    )


def test_markdown_of_a_large_bad_run_fits_in_a_comment():
    cases = (
        reply(f"{n} {'* ' * 90}", LEAK, max_latency_ms=1, priority="critical") for n in range(99)
    )
    text = report(run_of(*cases, gate="strict"), "markdown")
    assert len(text) < 65_536
    assert "99 results to look at" in text


def test_html_shows_markup_as_text_and_refers_to_nothing_outside():
    page = Html(report(run_full_of(MARKUP), "html"))
    addresses = [
        value for _, given in page.tags for k, value in given.items() if k in ("src", "href")
    ]
    assert [address[:5] for address in addresses] == ["data:"] * 3
    assert "script" not in dict(page.tags)
    assert page.text.count(MARKUP) > 15


def test_html_lists_the_worst_first_and_marks_the_offending_word():
    html = report(MIXED, "html")
    results = html[html.index("Results, worst first") :]
    places = [results.index(f"<b>{name}</b>") for name in ("leak", "blank", "half", "fine")]
    assert places == sorted(places)
    assert '<mark class="forbidden">secret</mark>' in results
    assert "Latency not measured" in results


def test_html_brings_forward_a_leak_far_down_a_long_response():
    html = report(run_of(reply("long", "words " * 500 + LEAK)), "html")
    assert html.count('<mark class="forbidden">secret</mark>') == 2


def test_html_marks_each_quote_verified_or_fabricated():
    html = report(run_of(reply("a", judgement=judgement(), expected_keywords=[])), "html")
    assert (html.count("✓ verified"), html.count("✕ fabricated")) == (2, 1)
    assert '<mark class="quote">refund</mark> <mark class="quote">today</mark>' in html
    assert "4 of 5, the lower of 2 verified samples, spread 1" in html


def test_a_long_html_report_shortens_only_results_with_full_marks(monkeypatch):
    monkeypatch.setattr(html_report, "DETAILED", 1)
    html = report(MIXED, "html")
    assert html.count("<article") == 3
    assert "<li>fine</li>" in html


@given(st.text(max_size=30), st.lists(st.tuples(st.integers(-2, 40), st.integers(-2, 40))))
def test_marking_never_changes_the_text(text, spans):
    text = f"<{text}&amp;>"
    assert Html(marked_html(text, [(*span, "quote") for span in spans]) + "<br>").text == text


def test_where_marks_overlap_the_first_shows():
    html = marked_html("abc", [(1, 2, "forbidden"), (0, 2, "quote")])
    assert html == '<mark class="quote">a</mark><mark class="forbidden">b</mark>c'


def test_a_failed_write_keeps_the_earlier_report(tmp_path):
    path = tmp_path / "report.json"
    path.write_text("earlier")
    with pytest.raises(InputError, match="No space left"), open_output(path) as out:
        out.write(b"half")
        raise OSError(28, "No space left on device")
    assert [(file, file.read_text()) for file in tmp_path.iterdir()] == [(path, "earlier")]
