"""DeepEval goldens and test cases."""

from typing import Any

from evalgate_core.files.columns import squash
from evalgate_core.files.rows import Findings

_COLUMNS = {
    "actualoutput": "response",
    "expectedoutput": "equals",
    "toolscalled": "tool_calls",
    "tokencost": "cost_usd",
}
_CONTEXTS = {"context": "context", "retrievalcontext": "retrieval_context"}
OWN_KEYS = ("actualoutput", "expectedoutput", "toolscalled", "retrievalcontext")


def from_golden(golden: dict[str, Any], place: str, findings: Findings) -> list[tuple[str, Any]]:
    pairs, contexts = [], {}
    for header, cell in golden.items():
        key = squash(header)
        if key not in _CONTEXTS:
            pairs.append((_COLUMNS.get(key, header), cell))
        elif cell:
            contexts[_CONTEXTS[key]] = cell
            findings.change(place, f"{header} is kept as a variable, and nothing checks against it")
        if key == "expectedoutput" and cell:
            findings.change(place, "expected_output must equal the response; no metric grades it")
        if key == "expectedtools" and cell:
            findings.change(place, "expected_tools match on name and arguments, never on output")
    return [*pairs, ("vars", contexts)] if contexts else pairs
