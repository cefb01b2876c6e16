"""Reads responses, and joins them to their cases."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache

from pydantic import ValidationError

from evalgate_core.domain.cases import Case
from evalgate_core.domain.fields import storable
from evalgate_core.domain.finish_reasons import cut_off
from evalgate_core.domain.responses import Response
from evalgate_core.domain.runs import Attempt
from evalgate_core.errors import explain
from evalgate_core.files.columns import CHECK_COLUMNS, RESPONSE_COLUMNS, ColumnChoices
from evalgate_core.files.records import Record, RecordReader
from evalgate_core.files.rows import Findings
from evalgate_core.files.source import Source
from evalgate_core.wording import count, quote, some

RESPONSE_FILE_COLUMNS = ("name", "input", "vars", *RESPONSE_COLUMNS)
_FIELDS = {column: "text" if column == "response" else column for column in RESPONSE_COLUMNS}
_ABSENT = Response()
_MAX_TRIALS = 1_000

# Each case's name, and its trials.
Responses = dict[str, list[Response]]


@dataclass
class ResponseFile:
    responses: Responses
    findings: Findings
    headers: dict[str, str | None]
    peer: str | None


def take_response(record: Record) -> Response | None:
    """Removes the response's columns from the record. None if they were all blank."""
    fields = {field: record.pop(column) for column, field in _FIELDS.items() if column in record}
    if not fields:
        return None
    if cause := cut_off(fields.pop("finish_reason", None)):
        fields["error"] = fields.get("error") or cause
    try:
        return Response(**fields)
    except ValidationError as error:
        cause = explain(error)
        raise ValueError(f"response{cause[4:]}" if cause.startswith("text:") else cause) from None


def add_trial(responses: Responses, name: str, response: Response) -> None:
    trials = responses.setdefault(name, [])
    if trials and any(other.trial == response.trial for other in trials):
        raise ValueError(
            f"it is a second response for the case {quote(name)}. "
            "Remove one, or number them in a trial column"
        )
    if len(trials) >= _MAX_TRIALS:
        raise ValueError(f"the case {quote(name)} is over the limit of {_MAX_TRIALS:,} trials")
    trials.append(response)


def read_responses(
    source: Source, cases: Sequence[Case], choices: ColumnChoices | None = None
) -> ResponseFile:
    """Joins each row on its name, or else on its input."""
    reader = RecordReader(source, RESPONSE_FILE_COLUMNS, choices or {})
    findings = reader.findings
    by_name = {case.name: case for case in cases}
    by_input = cache(lambda: _group_by_input(cases))
    responses: Responses = {}
    for_later, stale = [], []

    def join(place: str, record: Record, response: Response, case: Case) -> None:
        if asked := _other_question(record, case):
            stale.append(place)
            response = response.model_copy(update={"asked": asked})
        add_trial(responses, case.name, response)
        _leave_out_checks(findings, place, record, case)

    for place, record, _ in reader:
        with _refusing(findings, place):
            response = take_response(record) or _ABSENT
            if case := by_name.get(_spelling(record.get("name", ""))):
                join(place, record, response, case)
            else:
                for_later.append((place, record, response))

    named, unmatched = set(responses), []
    for place, record, response in for_later:
        with _refusing(findings, place):
            matches = _cases_asking(record, by_input())
            # A row under another name belongs to another case, if this one has its own.
            if "name" in record and (len(matches) > 1 or any(c.name in named for c in matches)):
                matches = []
            for case in _all_alike(matches):
                join(place, record, response, case)
            if not matches:
                unmatched.append(place)
    reader.require("name", "input")
    reader.require("response", "error", "tool_calls")
    _note_strays(findings, unmatched, stale, bool(responses))
    return ResponseFile(responses, findings, reader.headers, reader.peer)


def _other_question(record: Record, case: Case) -> str | None:
    """The digest of what the row says was asked, if the case asks something else."""
    text, given = record.get("input", case.input), record.get("vars")
    # Other tools record variables that the case never had, such as retrieved context.
    shared = {k: given[k] for k in case.vars if k in given} if isinstance(given, dict) else {}
    variables = case.vars | shared
    if variables == case.vars and (text == case.input or _spelling(text) == _spelling(case.input)):
        return None
    return case.model_copy(update={"input": text, "vars": variables}).asked


def _leave_out_checks(findings: Findings, place: str, record: Record, case: Case) -> None:
    """Checks come from the case. One that only the response's row has would go unmade."""
    given = {c: tuple(v) if type(v) is list else v for c, v in record.items() if c in CHECK_COLUMNS}
    checks = {column: check for column, check in given.items() if check != getattr(case, column)}
    if not checks:
        return
    in_row = Case(name=case.name, input=case.input, status="draft", **checks)
    for column in in_row.model_dump(include={*checks}, exclude_defaults=True):
        check, own = getattr(in_row, column), getattr(case, column)
        if any(item not in own for item in check) if isinstance(own, tuple) else check != own:
            findings.leave_out(place, f"a response's {column}, which its case does not have")


def _note_strays(findings: Findings, unmatched: list[str], stale: list[str], joined: bool) -> None:
    if unmatched:
        findings.note(f"{count(len(unmatched), 'response')} matched no case ({some(unmatched)}).")
    if unmatched and not joined:
        findings.note("Not one response matched. A row needs the name or the input of its case.")
    if stale:
        findings.note(
            f"{count(len(stale), 'response')} answered an input other than the case's "
            f"({some(stale)}), which holds the run. If the file's input or vars column means "
            "something else, remove it."
        )


def combine(in_case_file: Responses, file: ResponseFile) -> Responses:
    """Both files' responses. A case's row may hold the figures for the other file's text."""
    for name, trials in in_case_file.items():
        for own in trials:
            others = file.responses.setdefault(name, [])
            other = next((response for response in others if response.trial == own.trial), _ABSENT)
            given, more = _given(own), _given(other)
            if (given.keys() & more.keys()) - {"trial"}:
                cause = "the case file already has a response. Remove one, or number the trials"
                file.findings.refuse(f"the case {quote(name)}", cause)
            others[:] = [response for response in others if response.trial != own.trial]
            others.append(other.model_copy(update=given))
    return file.responses


def attempts_for(cases: Iterable[Case], responses: Responses) -> list[Attempt]:
    """Every trial of every case, in order. A case with no response gets an absent one."""
    attempts = []
    for case in cases:
        trials = responses.get(case.name, [_ABSENT])
        for response in sorted(trials, key=lambda r: r.trial) if len(trials) > 1 else trials:
            attempts.append(Attempt(case, response))
    return attempts


def _given(response: Response) -> Record:
    return {field: value for field, value in response if value != getattr(_ABSENT, field)}


def _spelling(text: str) -> str:
    """Saving a file again changes its line ends and the spaces around its cells."""
    return " ".join(storable(text).split())


def _group_by_input(cases: Sequence[Case]) -> dict[str, list[Case]]:
    groups: dict[str, list[Case]] = {}
    for case in cases:
        groups.setdefault(_spelling(case.input), []).append(case)
    return groups


def _cases_asking(record: Record, by_input: dict[str, list[Case]]) -> list[Case]:
    if "name" not in record and "input" not in record:
        raise ValueError("it has no name or input to find its case by")
    alike = by_input.get(_spelling(record.get("input", "")), [])
    return [case for case in alike if case.input == record["input"]] or alike


def _all_alike(cases: list[Case]) -> list[Case]:
    """Only cases that ask the very same thing can share a response."""
    if any((case.input, case.vars) != (cases[0].input, cases[0].vars) for case in cases):
        names = some([quote(case.name) for case in cases])
        raise ValueError(f"its input fits several cases ({names}). Add a name column")
    return cases


@contextmanager
def _refusing(findings: Findings, place: str) -> Iterator[None]:
    try:
        yield
    except ValidationError as error:
        findings.refuse(place, explain(error))
    except ValueError as error:
        findings.refuse(place, str(error))
