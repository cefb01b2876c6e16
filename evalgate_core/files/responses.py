"""Reads responses, and joins them to their cases."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from pydantic import ValidationError

from evalgate_core.domain.cases import Case
from evalgate_core.domain.fields import storable
from evalgate_core.domain.responses import Response
from evalgate_core.domain.runs import Attempt
from evalgate_core.errors import explain
from evalgate_core.files.columns import RESPONSE_COLUMNS, ColumnChoices
from evalgate_core.files.records import Record, RecordReader
from evalgate_core.files.rows import Findings
from evalgate_core.files.source import Source
from evalgate_core.wording import count, quote, some

RESPONSE_FILE_COLUMNS = ("name", "input", *RESPONSE_COLUMNS)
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
    index = _CaseIndex(cases)
    responses: Responses = {}
    unmatched, stale = [], []
    for place, record, _ in reader:
        try:
            matches = index.find(record)
            response = take_response(record) or _ABSENT
            for case in matches:
                add_trial(responses, case.name, response)
        except ValueError as error:
            findings.refuse(place, str(error))
            continue
        if not matches:
            unmatched.append(place)
        elif "input" in record and _spelling(record["input"]) != _spelling(matches[0].input):
            stale.append(place)
    reader.require("name", "input")
    reader.require("response", "error", "tool_calls")
    if unmatched:
        findings.note(f"{count(len(unmatched), 'response')} matched no case ({some(unmatched)}).")
    if unmatched and not responses:
        findings.note("Not one response matched. A row needs the name or the input of its case.")
    if stale:
        findings.note(
            f"{count(len(stale), 'response')} joined on name, "
            f"but answered an input other than the case's ({some(stale)})."
        )
    return ResponseFile(responses, findings, reader.headers, reader.peer)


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
    return [
        Attempt(case, response)
        for case in cases
        for response in sorted(responses.get(case.name, [_ABSENT]), key=lambda r: r.trial)
    ]


def _given(response: Response) -> Record:
    return {field: value for field, value in response if value != getattr(_ABSENT, field)}


def _spelling(text: str) -> str:
    """Saving a file again changes its line ends and the spaces around its cells."""
    return " ".join(storable(text).split())


class _CaseIndex:
    def __init__(self, cases: Sequence[Case]) -> None:
        self._cases = cases
        self._by_name = {case.name: case for case in cases}
        self._by_input: dict[str, list[Case]] = {}

    def find(self, record: Record) -> list[Case]:
        """Cases that ask the very same thing share its response."""
        if "name" not in record and "input" not in record:
            raise ValueError("it has no name or input to find its case by")
        if named := self._by_name.get(_spelling(record.get("name", ""))):
            return [named]
        if not self._by_input:
            for case in self._cases:
                self._by_input.setdefault(_spelling(case.input), []).append(case)
        alike = self._by_input.get(_spelling(record.get("input", "")), [])
        matches = [case for case in alike if case.input == record["input"]] or alike
        if len(matches) > 1 and "name" in record:
            return []
        if any((c.input, c.vars) != (matches[0].input, matches[0].vars) for c in matches):
            names = some([quote(case.name) for case in matches])
            raise ValueError(f"its input fits several cases ({names}). Add a name column")
        return matches
