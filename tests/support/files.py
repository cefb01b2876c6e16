"""Small files to read, made in memory."""

import io
import json

from evalgate_core.errors import InputError
from evalgate_core.files.cases import read_cases
from evalgate_core.files.source import Source


def source(content, name="cases.csv"):
    return Source(name, content if isinstance(content, bytes) else content.encode())


def jsonl(*rows):
    return "".join(json.dumps(row) + "\n" for row in rows)


def read(content, name="cases.csv", choices=None):
    """The case file, which must have no problems."""
    file = read_cases(source(content, name), choices)
    file.findings.raise_problems()
    return file


def refusal(content, name="cases.csv"):
    try:
        read(content, name)
    except InputError as error:
        return str(error)
    raise AssertionError("the file was accepted")


def workbook(edit=None, **sheets):
    import openpyxl

    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    if edit:
        edit(book)
    out = io.BytesIO()
    book.save(out)
    return out.getvalue()
