"""The ordered files in `sql/`, and whether a database has them all."""

from collections.abc import Collection
from pathlib import Path

from evalgate_core.bundle import BUNDLE
from evalgate_core.store.errors import SchemaError

SQL_FOLDER = BUNDLE / "sql"


def known_patches() -> dict[int, Path]:
    return {int(path.name[:3]): path for path in sorted(SQL_FOLDER.glob("[0-9][0-9][0-9]_*.sql"))}


def missing_patches(applied: Collection[int]) -> list[Path]:
    """Refuses a database that a newer EvalGate has patched, since this one could damage it."""
    known = known_patches()
    if unknown := set(applied) - set(known):
        raise SchemaError(
            f"The database is newer than this EvalGate: it has patch {max(unknown):03}, "
            "which this version does not know. Upgrade EvalGate."
        )
    return [path for number, path in known.items() if number not in applied]


def require_patches(applied: Collection[int]) -> None:
    if missing := missing_patches(applied):
        raise SchemaError(
            f"The database lacks {', '.join(path.name for path in missing)}. In Supabase's SQL "
            f"Editor, run each of these files from {SQL_FOLDER}, in order."
        )
