"""Cases with responses of about 1 KB, five expected and five forbidden keywords, a fifth JSON."""

import json
import os
import random
import re
import string
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

from evalgate_core.domain.cases import Case
from evalgate_core.domain.responses import Response
from evalgate_core.domain.runs import Attempt

KEYWORDS = 5
_WORD = re.compile(r"\b[a-z]{4,12}\b")


def rows(size: int, seed: int = 0) -> Iterator[dict[str, Any]]:
    """Rows of a case file. Keywords are words of the same texts, so some are hit or missed."""
    choose = random.Random(seed)
    texts = _texts()
    vocabulary = sorted({word for _, _, words in texts for word in words})
    for number in range(size):
        prompt, response, words = choose.choice(texts)
        is_json = number % 5 == 0
        yield {
            "name": f"case-{number}",
            "input": f"{prompt} ({number})",
            "expected_keywords": [*choose.sample(words, KEYWORDS - 1), choose.choice(vocabulary)],
            "forbidden_keywords": choose.sample(vocabulary, KEYWORDS),
            "expected_format": "json" if is_json else "text",
            "response": json.dumps({"answer": response}) if is_json else response,
        }


def attempts(size: int, seed: int = 0) -> list[Attempt]:
    found = []
    for row in rows(size, seed):
        response = Response(text=row.pop("response"))
        found.append(Attempt(Case(**row), response))
    return found


def write_jsonl(path: Path, size: int, seed: int = 0) -> Path:
    with path.open("w", encoding="utf-8") as file:
        file.writelines(json.dumps(row) + "\n" for row in rows(size, seed))
    return path


def describe() -> str:
    return "real IFEval responses" if _response_files() else "generated text"


def _response_files() -> list[Path]:
    folder = os.environ.get("EVALGATE_OUTSIDE_DATA")
    return sorted(Path(folder, "ifeval").glob("responses_*.jsonl")) if folder else []


@cache
def _texts() -> list[tuple[str, str, list[str]]]:
    lines = [line for path in _response_files() for line in path.read_bytes().splitlines()]
    pairs = [(row["prompt"], row["response"]) for row in map(json.loads, lines)] or _generated()
    texts = [
        (prompt, response, sorted(set(_WORD.findall(response))))
        for prompt, response in pairs
        if 500 <= len(response) <= 1600
    ]
    return [text for text in texts if len(text[2]) >= KEYWORDS]


def _generated() -> list[tuple[str, str]]:
    choose = random.Random(0)
    words = [
        "".join(choose.choices(string.ascii_lowercase, k=choose.randint(2, 10)))
        for _ in range(10_000)
    ]
    return [
        (" ".join(choose.choices(words, k=30)), " ".join(choose.choices(words, k=145)))
        for _ in range(500)
    ]
