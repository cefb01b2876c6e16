"""Input past a limit is refused by name, in a process with little memory and processor time."""

import io
import subprocess
import sys
import zipfile

import pytest

from tests.support.files import jsonl, workbook
from tests.support.tools import ROOT

pytest.importorskip("resource")

MEGABYTE = 1024 * 1024
CAPPED = f"""
import resource
resource.setrlimit(resource.RLIMIT_DATA, ({400 * MEGABYTE},) * 2)
resource.setrlimit(resource.RLIMIT_CPU, (20, 20))
from evalgate_core.cli.main import main
main()
"""
SHEET = "xl/worksheets/sheet1.xml"


def check(path):
    command = [sys.executable, "-c", CAPPED, "check", str(path), "--json", "-"]
    return subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=False)


def row(**columns):
    return jsonl({"input": "a", "equals": "b"} | columns)


def book_with(**parts):
    """A workbook in which `sheet` and `strings` are replaced, each by a list of pieces."""
    names = {"sheet": SHEET, "strings": "xl/sharedStrings.xml"}
    parts = {names[name]: pieces for name, pieces in parts.items()}
    out = io.BytesIO()
    with (
        zipfile.ZipFile(io.BytesIO(workbook(Cases=[["input"]]))) as plain,
        zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as book,
    ):
        for name, pieces in ({n: [plain.read(n)] for n in plain.namelist()} | parts).items():
            with book.open(name, "w") as member:
                member.writelines(pieces)
    return out.getvalue()


def sheet(*pieces):
    return [b"<worksheet><sheetData>", *pieces, b"</sheetData></worksheet>"]


def laughs():
    levels = (f"l{n}: &l{n} [{', '.join([f'*l{n - 1}'] * 9)}]\n" for n in range(1, 12))
    return "l0: &l0 []\n" + "".join(levels)


def defaults_for_every_test():
    assertions = "{type: contains, value: a}, " * 20_000
    return f"defaultTest: {{assert: [{assertions}]}}\ntests: [{'{vars: {q: a}}, ' * 20_000}]"


PAST_A_LIMIT = {
    "cases.csv": (lambda: "input,equals\n" + "a,b\n" * 250_001, "250,000 cases"),
    "cases.jsonl": (lambda: row() * 250_001, "250,000 cases"),
    "cases.json": (
        lambda: "[" + "".join(f'{{"input": "{n}", "equals": "b"}},' for n in range(250_001)) + "]",
        "250,000 cases",
    ),
    "cases.yaml": (lambda: "- {input: a}\n" * 250_001, "250,000 cases"),
    "cases.xlsx": (
        lambda: book_with(sheet=sheet(*[b"<row><c><v>1</v></c></row>"] * 251_000)),
        "250,000 cases",
    ),
    "input.jsonl": (lambda: row(input="é" * 600_000), "input: is 1,200,000 bytes, over the limit"),
    "response.jsonl": (lambda: row(response="a" * (MEGABYTE + 1)), "response: is 1,048,577 bytes"),
    "response.csv": (lambda: "input,response\na," + "a" * 9 * MEGABYTE, "limit of 1 MB"),
    "line.jsonl": (lambda: row() + row(response="a" * 60 * MEGABYTE), "limit is 1 MB"),
    "item.json": (lambda: '[{"input": "' + "a" * 60 * MEGABYTE + '"}]', "1 MB"),
    "commas.csv": (lambda: "input,equals\n" + "," * 30 * MEGABYTE, "columns"),
    "keywords.jsonl": (lambda: row(expected_keywords=list(map(str, range(501)))), "limit of 500"),
    "patterns.jsonl": (lambda: row(expected_patterns=list(map(str, range(10**6)))), "limit of 500"),
    "deep.jsonl": (lambda: '{"vars": ' + "[" * 10**5 + "]" * 10**5 + "}", "200 levels"),
    "deep.yaml": (lambda: "[" * 300 + "]" * 300, "200 levels"),
    "laughs.yaml": (laughs, "what its aliases repeat"),
    "defaults.yaml": (defaults_for_every_test, "limit of 500"),
    "unpacked.xlsx": (lambda: book_with(sheet=[b" " * MEGABYTE] * 501), "500 MB"),
    "far-corner.xlsx": (
        lambda: book_with(sheet=sheet(b'<row><c><v>1</v></c><c r="XFD1048576"><v>1</v></c></row>')),
        "10,000,000 cells",
    ),
    "one-string-everywhere.xlsx": (
        lambda: book_with(
            strings=[b"<sst><si><t>", b"a" * MEGABYTE, b"</t></si></sst>"],
            sheet=sheet(*[b'<row><c t="s"><v>0</v></c></row>'] * 5000),
        ),
        "500 MB",
    ),
    "entities.xlsx": (
        lambda: book_with(sheet=[b'<!DOCTYPE a [<!ENTITY b "c">]>', *sheet()]),
        "document type",
    ),
}


@pytest.mark.parametrize("name", PAST_A_LIMIT)
def test_past_a_limit(tmp_path, name):
    make, limit = PAST_A_LIMIT[name]
    content = make()
    (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    done = check(tmp_path / name)
    (tmp_path / name).unlink()
    assert (done.returncode, "Traceback" in done.stderr) == (2, False), done.stderr[-500:]
    assert limit in done.stderr


def test_a_file_over_500_mb_is_refused_unread(tmp_path):
    with (tmp_path / "large.csv").open("wb") as file:
        file.truncate(500 * MEGABYTE + 1)
    assert "limit of 500 MB" in check(tmp_path / "large.csv").stderr


def test_input_at_the_limits_is_scored(tmp_path):
    keywords = [f"word{n}" for n in range(500)]
    text = "b " * (MEGABYTE // 2)
    (tmp_path / "a.jsonl").write_text(row(input=text, response=text, forbidden_keywords=keywords))
    assert check(tmp_path / "a.jsonl").returncode == 3


def test_a_response_nested_too_deep_scores_0_for_format(tmp_path):
    (tmp_path / "a.jsonl").write_text(row(expected_format="json", response="[" * 201 + "]" * 201))
    assert "200 levels" in check(tmp_path / "a.jsonl").stdout
