"""A project's own rubrics. A version is never changed or deleted."""

from evalgate_core.domain.rubrics import Rubric
from evalgate_core.store.session import Session


def list_rubrics(session: Session) -> list[Rubric]:
    """Every version, oldest first within a name."""
    return [Rubric.model_validate_json(row) for row in session.call_with_retries("list_rubrics")]


def add_rubric(session: Session, rubric: Rubric) -> None:
    """Adding the same again does nothing. Other content under a known version is refused."""
    session.call_with_retries(
        "add_rubric",
        rubric_name=rubric.name,
        version_number=rubric.version,
        rubric_text=rubric.model_dump_json(),
    )
