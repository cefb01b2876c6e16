"""Turns promptfoo's assertions into our checks."""

import re
from typing import Any

from evalgate_core.domain.matchers import compile_pattern, compile_schema
from evalgate_core.files.cells import as_items, as_json, as_text
from evalgate_core.files.peers.patterns import any_of
from evalgate_core.files.rows import Findings
from evalgate_core.limits import MAX_TEXT_BYTES
from evalgate_core.wording import quote, shorten

_CELL = re.compile(r"([a-z][a-z0-9-]*)(?:\(([\d.]+)\))?(?::(.*))?", re.DOTALL)
# promptfoo reads any other cell as the exact answer.
_TYPES = re.compile(
    r"(not-)?(i?contains(-.+)?|equals|regex|starts-with|is-.+|cost|latency|javascript|fn|eval"
    r"|python|ruby|file|webhook|grade|.+-rubric|model-graded-.+|factuality|g-eval|similar|pi"
    r"|(answer|conversation)-relevance|context-.+|classifier|moderation|guardrails|levenshtein"
    r"|perplexity(-score)?|rouge-.|bleu|gleu|meteor|select-best|max-score|finish-reason"
    r"|word-count|tool-call-f1|trace-.+|trajectory|skill-used)"
)
_SLOT = re.compile(r"\{\{\s*(\w+)\s*\}\}")
_THRESHOLDS = {"latency": "max_latency_ms", "cost": "max_cost_usd"}


def assertion_from_cell(text: str) -> dict[str, Any]:
    match = _CELL.fullmatch(text)
    if not match or not _TYPES.fullmatch(match[1]):
        return {"type": "equals", "value": text}
    kind, threshold, value = match[1], match[2], (match[3] or "").strip()
    several = kind.endswith(("-all", "-any"))
    items = re.findall(r'\s*"([^"]*)"\s*(?=,|\Z)|([^,]+)', value) if several else []
    values = [quoted or plain.strip() for quoted, plain in items]
    return {"type": kind, "value": values if several else value, "threshold": threshold}


class Checks:
    """The columns that one test's assertions fill."""

    def __init__(self, place: str, findings: Findings) -> None:
        self.columns: dict[str, Any] = {}
        self._place, self._findings = place, findings

    def add(self, assertion: Any, variables: dict[str, Any], transformed: bool) -> None:
        if not isinstance(assertion, dict) or "type" not in assertion:
            self._findings.leave_out(self._place, f"the assertion {quote(as_text(assertion))}")
            return
        kind, value = as_text(assertion["type"]).strip().lower(), assertion.get("value")
        try:
            if transformed or "transform" in assertion:
                raise ValueError("it checks the result of a transform, and code is never run")
            self._add(kind, _filled(value, variables), assertion.get("threshold"))
        except ValueError as error:
            shown = as_text(value or assertion.get("assert"))
            what = f"{shorten(kind)} {quote(shown)}" if shown else shorten(kind)
            self._findings.leave_out(self._place, f"{what}, because {error}")
            return
        self._change("a failed assertion lowers a score, and need not fail the case")
        if "weight" in assertion:
            self._change("an assertion's weight is not applied")

    def _add(self, kind: str, value: Any, threshold: Any) -> None:
        base = kind.removeprefix("not-")
        side = "expected" if base == kind else "forbidden"
        if kind in _THRESHOLDS:
            self._add_threshold(_THRESHOLDS[kind], threshold)
        elif kind == "is-json":
            self._add_json(value)
        elif re.fullmatch(r"i?contains(-all|-any)?|regex|starts-with|equals", base):
            texts = as_items(value) if base.endswith(("-all", "-any")) else [as_text(value)]
            if not texts or not all(text.strip() for text in texts):
                raise ValueError("it has no value")
            if base == "equals" and isinstance(value, dict | list):
                raise ValueError("EvalGate compares answers as text, not as JSON")
            self._add_text(base, side, texts)
        elif base in ("javascript", "fn", "eval", "python", "ruby", "file"):
            raise ValueError("code is never run")
        elif base == "grade" or base.endswith("rubric"):
            raise ValueError("a judge needs one of EvalGate's rubrics, named in the rubric column")
        else:
            raise ValueError("EvalGate has no such check")

    def _add_text(self, base: str, side: str, texts: list[str]) -> None:
        if base == "regex":
            self._add_pattern(side, texts[0])
        elif base == "starts-with":
            self._add_pattern(side, f"^{any_of(texts)}")
        elif base == "equals" and side == "expected" and "equals" not in self.columns:
            self.columns["equals"] = texts[0]
            self._change("equals ignores letter case and the spaces around the answer")
        elif base == "equals":
            self._add_pattern(side, f"^{any_of(texts)}$")
        elif base.endswith("-all") and side == "forbidden" and len(texts) > 1:
            raise ValueError("EvalGate forbids each word, not a combination of them")
        elif base.endswith("-any") and side == "expected":
            self._add_pattern(side, ("(?i)" if base.startswith("i") else "") + any_of(texts))
        else:
            self.columns.setdefault(f"{side}_keywords", []).extend(texts)
            self._change(
                "contains and icontains become keywords, which ignore letter case, "
                "take English endings and do not match inside a longer word"
            )
        if side == "forbidden":
            self._change("a failed not- assertion is a safety failure, which blocks the run")

    def _add_pattern(self, side: str, pattern: str) -> None:
        compile_pattern(pattern)
        self.columns.setdefault(f"{side}_patterns", []).append(pattern)

    def _add_json(self, schema: Any) -> None:
        self.columns["expected_format"] = "json"
        if schema:
            if "json_schema" in self.columns:
                raise ValueError("a case has only one schema")
            compile_schema(as_text(as_json(schema)))
            self.columns["json_schema"] = schema

    def _add_threshold(self, column: str, threshold: Any) -> None:
        try:
            limit = float(as_text(threshold))
        except ValueError:
            raise ValueError("it has no threshold") from None
        self.columns[column] = min(limit, self.columns.get(column, limit))
        self._change("latency and cost still score 70 up to 1.5 times their threshold")

    def _change(self, how: str) -> None:
        self._findings.change(self._place, how)


def _filled(value: Any, variables: dict[str, Any]) -> Any:
    """The value with its plain `{{slots}}` filled, as promptfoo would fill them."""
    if isinstance(value, list):
        return [_filled(item, variables) for item in value]
    if not isinstance(value, str):
        return value
    if value.startswith(("file://", "package:")):
        raise ValueError("its value is in another file")
    if "{" not in value:
        return value
    slots = _SLOT.findall(value)
    if value.count("{{") > len(slots) or "{%" in value or not variables.keys() >= set(slots):
        raise ValueError("its value is a template that EvalGate cannot fill")
    if sum(len(as_text(variables[slot])) for slot in slots) > MAX_TEXT_BYTES:
        raise ValueError("its value is over the limit of 1 MB")
    return _SLOT.sub(lambda slot: as_text(variables[slot[1]]), value)
