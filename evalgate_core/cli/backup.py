"""`backup` and `restore`."""

from collections import Counter
from pathlib import Path

import typer

from evalgate_core.cli.accounts import command_session
from evalgate_core.store.backup import restore_backup, write_backup
from evalgate_core.wording import count


def backup(file: Path) -> None:
    """Write the account's whole project to FILE."""
    counts = write_backup(command_session(), file)
    typer.echo(f"Wrote {_contents(counts)} to {file}.", err=True)


def restore(file: Path) -> None:
    """Fill the account's empty project from the backup FILE."""
    counts = restore_backup(command_session(), file)
    typer.echo(f"Restored {_contents(counts)} from {file}.", err=True)


def _contents(counts: Counter[str]) -> str:
    cases, prompts = count(counts["cases"], "case"), count(counts["prompts"], "prompt version")
    return f"{cases}, {prompts} and {count(counts['runs'], 'run')}"
