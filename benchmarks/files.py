"""Times reading each import format, and each case export, against Python's own `json.loads`."""

import csv
import json
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import openpyxl
import yaml

from benchmarks import workload
from benchmarks.timing import print_table, side_by_side, time_call
from evalgate_core.files.cases import read_cases
from evalgate_core.files.export import cases_csv, cases_jsonl
from evalgate_core.files.responses import read_responses
from evalgate_core.files.source import Source

SIZES = (100, 10_000)
FLOOR = "json.loads alone, on the JSON Lines file"

Rows = list[dict[str, Any]]


def main() -> None:
    columns = []
    for size in SIZES:
        with tempfile.TemporaryDirectory() as folder:
            jobs = _jobs(Path(folder), size)
            timings = side_by_side({name: partial(time_call, job) for name, job in jobs.items()}, 3)
        floor = timings[FLOOR].seconds
        columns.append(
            [
                f"{one.seconds * 1000:,.0f} ms ({one.seconds / floor:.1f}×)"
                for one in timings.values()
            ]
        )
    print_table(
        f"Files in and out, in process, on {workload.describe()}",
        ["Job", *(f"{size:,} cases" for size in SIZES)],
        zip(jobs, *columns, strict=True),
    )


def _jobs(folder: Path, size: int) -> dict[str, Callable[[], object]]:
    rows = list(workload.rows(size))
    lines = workload.write_jsonl(folder / "cases.jsonl", size)
    (folder / "cases.json").write_text(json.dumps(rows))
    tabbed = _delimited(folder / "cases.tsv", rows, "\t")
    sources = {
        "JSON Lines": Source.from_path(lines),
        "JSON": Source.from_path(folder / "cases.json"),
        "CSV": _delimited(folder / "cases.csv", rows, ","),
        "TSV": tabbed,
        "pasted cells": Source.from_paste((folder / "cases.tsv").read_text("utf-8")),
        "XLSX": _workbook(folder / "cases.xlsx", rows),
        "promptfoo YAML": _promptfoo(folder / "cases.yaml", rows),
    }
    cases = read_cases(sources["JSON Lines"]).cases
    return {
        FLOOR: lambda: list(map(json.loads, lines.read_bytes().splitlines())),
        **{f"Read {name}": partial(_read, source, size) for name, source in sources.items()},
        "Join a responses file": partial(read_responses, sources["JSON Lines"], cases),
        "Export CSV": partial(cases_csv, cases),
        "Export JSON Lines": partial(cases_jsonl, cases),
    }


def _read(source: Source, size: int) -> None:
    file = read_cases(source)
    file.findings.raise_problems()
    if len(file.cases) != size:
        raise RuntimeError(f"{source.name} gave {len(file.cases)} cases of {size}")


def _grid(rows: Rows) -> list[list[str]]:
    cells = ([", ".join(c) if isinstance(c, list) else c for c in row.values()] for row in rows)
    return [list(rows[0]), *cells]


def _delimited(path: Path, rows: Rows, separator: str) -> Source:
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, delimiter=separator).writerows(_grid(rows))
    return Source.from_path(path)


def _workbook(path: Path, rows: Rows) -> Source:
    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet()
    for cells in _grid(rows):
        sheet.append([cell.lstrip("=") for cell in cells])
    book.save(path)
    return Source.from_path(path)


def _promptfoo(path: Path, rows: Rows) -> Source:
    tests = [
        {
            "description": row["name"],
            "vars": {"input": row["input"]},
            "assert": [
                {"type": "icontains-all", "value": row["expected_keywords"]},
                {"type": "not-icontains-any", "value": row["forbidden_keywords"]},
            ],
            "providerOutput": row["response"],
        }
        for row in rows
    ]
    path.write_text(yaml.dump(tests, Dumper=yaml.CSafeDumper))
    return Source.from_path(path)


if __name__ == "__main__":
    main()
