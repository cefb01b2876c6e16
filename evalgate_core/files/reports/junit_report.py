"""The run for a CI server: one test for the decision, and one for each result.

Responses are left out, since one may hold the very secret that a detector found.
"""

import re
from collections.abc import Iterator
from xml.sax.saxutils import escape, quoteattr

from evalgate_core.analysis.triage import why
from evalgate_core.domain.runs import Result, Run
from evalgate_core.files.reports import facts
from evalgate_core.wording import score

# XML 1.0 cannot hold these, even as character references.
_ILLEGAL = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def pieces(run: Run) -> Iterator[bytes]:
    return (_ILLEGAL.sub("\ufffd", line).encode() + b"\n" for line in _lines(run))


def _lines(run: Run) -> Iterator[str]:
    """Unless the run ships, the decision's test fails: passing results can still hold a run."""
    verdict, tally = run.verdict, run.tally
    stopped = verdict.decision != "ship"
    totals = _attributes(
        tests=tally.results + 1, failures=tally.failed + stopped, errors=tally.errors, skipped=0
    )
    started = run.created_at.isoformat(timespec="seconds")
    yield '<?xml version="1.0" encoding="UTF-8"?>'
    yield f'<testsuites name="EvalGate" {totals}>'
    yield f"<testsuite {_attributes(name=run.prompt.title, timestamp=started)} {totals}>"
    yield '<testcase classname="evalgate" name="Release decision">'
    story = [run.headline, facts.counts(run), *verdict.reasons, *verdict.holds, *verdict.concerns]
    story += facts.notes(run)
    if stopped:
        yield _element("failure", story, message=run.headline, type=verdict.decision)
    else:
        yield _element("system-out", story)
    yield "</testcase>"
    with_trial = facts.has_trials(run)
    for result in run.results:
        yield _test_case(result, facts.result_name(result, with_trial))
    yield "</testsuite>\n</testsuites>"


def _test_case(result: Result, name: str) -> str:
    attributes = _attributes(classname=f"evalgate.{result.case.category}", name=name)
    if (latency := result.response.latency_ms) is not None:
        attributes += f' time="{latency / 1000:.3f}"'
    total, problem = f"Total {score(result.total)}.", why(result)
    if result.outcome != "pass":
        tag = "error" if result.outcome == "error" else "failure"
        body = _element(tag, [total, problem], message=problem)
    elif problem:
        body = _element("system-out", list(dict.fromkeys([total, problem, *result.holds])))
    else:
        body = ""
    return f"<testcase {attributes}>{body}</testcase>"


def _element(tag: str, lines: list[str], **attributes: object) -> str:
    opening = f"{tag} {_attributes(**attributes)}".strip()
    text = escape("\n".join(lines), {"\r": "&#13;"})
    return f"<{opening}>{text}</{tag}>"


def _attributes(**values: object) -> str:
    return " ".join(f"{name}={quoteattr(str(value))}" for name, value in values.items())
