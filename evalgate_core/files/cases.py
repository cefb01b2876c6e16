"""Reads a case file, with any responses that stand in it."""

from collections import Counter
from collections.abc import Container
from dataclasses import dataclass

from pydantic import ValidationError

from evalgate_core.domain.cases import Case, name_from_input
from evalgate_core.errors import explain
from evalgate_core.files.columns import COLUMNS, ColumnChoices
from evalgate_core.files.records import Record, RecordReader
from evalgate_core.files.responses import Responses, add_trial, take_response
from evalgate_core.files.rows import Findings
from evalgate_core.files.source import Source
from evalgate_core.wording import count, quote, some


@dataclass
class CaseFile:
    """`cases` holds the good rows only: use none of them while `findings` has problems.

    `headers` gives the column that each header was read as, and `peer` the tool whose form it has.
    """

    cases: list[Case]
    responses: Responses
    findings: Findings
    headers: dict[str, str | None]
    peer: str | None


def read_cases(
    source: Source, choices: ColumnChoices | None = None, registered: Container[str] = ()
) -> CaseFile:
    """A row for a `registered` name need have no check, since its case may keep those it has."""
    reader = RecordReader(source, COLUMNS, choices or {})
    findings = reader.findings
    cases: dict[str, Case] = {}
    places: dict[str, str] = {}
    responses: Responses = {}
    peer_names: Counter[str] = Counter()
    repeats, drafts = [], []
    for place, record, from_peer in reader:
        try:
            response = take_response(record)
            record["name"] = record.get("name") or name_from_input(record.get("input", place))
            if from_peer:
                case = _peer_case(record, peer_names)
            else:
                case = _update(record) if record["name"] in registered else Case(**record)
            first = cases.setdefault(case.name, case)
            if first is not case and first != case:
                raise ValueError(
                    f"the name {quote(case.name)} is taken by a different case in "
                    f"{places[case.name]}. Give each its own name"
                )
            places.setdefault(case.name, place)
            if response:
                add_trial(responses, case.name, response)
            elif first is not case:
                repeats.append(place)
            if from_peer and not case.has_check:
                drafts.append(place)
        except ValidationError as error:
            findings.refuse(place, explain(error))
        except ValueError as error:
            findings.refuse(place, str(error))
    reader.require("input")
    if repeats:
        findings.note(f"Skipped {count(len(repeats), 'row')} repeating a case ({some(repeats)}).")
    if drafts:
        findings.note(
            f"Read {count(len(drafts), 'case')} as a draft, which does not run, "
            f"for want of a check that EvalGate can make ({some(drafts)})."
        )
    return CaseFile(list(cases.values()), responses, findings, reader.headers, reader.peer)


def _update(record: Record) -> Case:
    status = {"status": record.get("status", "active")}
    return Case(**record | {"status": "draft"}).model_copy(update=status)


def _peer_case(record: Record, names: Counter[str]) -> Case:
    """Other tools allow a test with no check, and two tests of one name."""
    case = Case(**record | {"status": "draft"})
    names[case.name] += 1
    if names[case.name] > 1:
        record["name"] = f"{case.name[:190]} ({names[case.name]})"
    return Case(**record if case.has_check else record | {"status": "draft"})
