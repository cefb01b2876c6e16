"""Whatever a file holds, reading it ends in cases or in a message, never in a crash."""

import io
import json
import zipfile
from contextlib import suppress

from hypothesis import given
from hypothesis import strategies as st

from evalgate_core.errors import InputError
from evalgate_core.files.cases import read_cases
from evalgate_core.files.columns import COLUMNS
from evalgate_core.files.responses import read_responses
from evalgate_core.files.source import Source
from tests.support.files import read, source, workbook

CASES = read("name,input,equals\na,b,c\n").cases
PEER_WORDS = """tests defaultTest providers assert type value threshold options metadata $ref
    #/tests __expected __metadata:tags[] ideal role content custom_id body messages choices message
    output function arguments expected_output context contains-any regex is-json cost not-equals"""
WORDS = st.sampled_from(
    [*COLUMNS, *PEER_WORDS.split(), "a", "", "\ud800", "\x00", "{{a}}", "1,234", "["]
)
VALUES = st.recursive(
    WORDS | st.none() | st.booleans() | st.floats() | st.integers() | st.just(10**400),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(WORDS, inner, max_size=4),
    max_leaves=8,
)
FORMS = ["input equals", "vars assert", "input ideal", "custom_id body", "custom_id response"]
FORMS += ["tests defaultTest", "name response", "input expected_output", "a __expected"]
RECORDS = st.sampled_from(FORMS).flatmap(
    lambda form: st.builds(
        dict.__or__,
        st.fixed_dictionaries(dict.fromkeys(form.split(), WORDS | VALUES)),
        st.dictionaries(WORDS, VALUES, max_size=2),
    )
)
MARKS = st.sampled_from(
    [*',;\t\n\r"{}[]:&*!<- ', "\n- ", ": ", "&a ", "*a", "1e99999999999999999999"]
)
TEXTS = st.lists(WORDS | MARKS, max_size=25).map("".join)
BOOK = workbook(A=[["input", "equals"], ["a", 1.5]], B=[["input", "equals"], ["b", "=A2"]])


def read_both_ways(file):
    with suppress(InputError):
        result = read_cases(file)
        assert result.cases or result.findings.problems
        assert all(case.model_dump_json() for case in result.cases)
    with suppress(InputError):
        read_responses(file, CASES)


@given(RECORDS, st.sampled_from(["f.jsonl", "f.yaml"]))
def test_any_record(record, name):
    read_both_ways(source(json.dumps(record), name))


@given(TEXTS, st.sampled_from(["f.csv", "f.json", "f.yaml"]), st.booleans())
def test_any_text(text, name, pasted):
    read_both_ways(Source(name, text.encode(errors="surrogatepass"), pasted))


@given(st.binary(max_size=40), st.sampled_from([b"", b"\xff\xfe", b"PK\x03\x04", b"input\n"]))
def test_any_bytes(content, opening):
    read_both_ways(source(opening + content))


@given(st.data())
def test_any_damage_to_a_workbook(data):
    out = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(BOOK)) as whole, zipfile.ZipFile(out, "w") as damaged:
        target = data.draw(st.sampled_from([name for name in whole.namelist() if "xl/" in name]))
        for name in whole.namelist():
            pieces = whole.read(name).split(b'"')
            if name == target:
                values = st.sampled_from(
                    [b"", b"0", b"-1", b"9" * 12, b"A0", b"ZZZ9", b"B9:A1", b"s"]
                )
                pieces[data.draw(st.integers(0, len(pieces) - 2)) | 1] = data.draw(values)
            damaged.writestr(name, b'"'.join(pieces))
    read_both_ways(source(out.getvalue()))
