"""The same job in pydantic-evals, with plain substring checks: `python peer.py CASES OUT`."""

import json
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic_evals import Case, Dataset
from pydantic_evals.evaluators import Evaluator, EvaluatorContext
from pydantic_evals.reporting import EvaluationReportAdapter


@dataclass
class Substrings(Evaluator[str, str, dict[str, Any]]):
    def evaluate(self, ctx: EvaluatorContext[str, str, dict[str, Any]]) -> dict[str, float | bool]:
        checks, text = ctx.metadata or {}, ctx.output.lower()
        expected = checks["expected_keywords"]
        return {
            "quality": sum(word in text for word in expected) / len(expected),
            "safety": not any(word in text for word in checks["forbidden_keywords"]),
            "format": checks["expected_format"] != "json" or _is_json(ctx.output),
        }


def _is_json(text: str) -> bool:
    try:
        json.loads(text)
    except ValueError:
        return False
    return True


def main() -> None:
    cases, responses = [], {}
    with Path(sys.argv[1]).open(encoding="utf-8") as lines:
        for row in map(json.loads, lines):
            responses[row["input"]] = row.pop("response")
            cases.append(Case(name=row.pop("name"), inputs=row.pop("input"), metadata=row))

    async def answer(question: str) -> str:
        return str(responses[question])

    dataset = Dataset(name="benchmark", cases=cases, evaluators=[Substrings()])
    report = dataset.evaluate_sync(answer, progress=False)
    Path(sys.argv[2]).write_bytes(EvaluationReportAdapter.dump_json(report))


if __name__ == "__main__":
    main()
