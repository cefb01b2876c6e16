"""Short ways to build what scoring takes."""

from evalgate_core.domain.cases import Case
from evalgate_core.domain.responses import Response
from evalgate_core.domain.runs import Attempt


def attempt(response="", judgement=None, **columns):
    """One case and its response, from the columns of both."""
    measured = {name: columns.pop(name) for name in Response.model_fields if name in columns}
    case = Case(**{"name": "case", "input": "question", **columns})
    return Attempt(case, Response(text=response, **measured), judgement)
