"""The entry point: finds the command, and turns failures into a message and exit status 2."""

import gc
import os
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from typing import Annotated

import typer

from evalgate_core.cli.terminal import say
from evalgate_core.errors import EvalGateError

# Each is `module:name` in this package: a function, or a Typer of subcommands.
COMMANDS = {
    "app": "app:app",
    "signup": "accounts:signup",
    "reset-password": "accounts:reset_password",
    "check": "check:check",
    "compare": "compare:compare",
    "agreement": "agreement:agreement",
    "models": "models:models",
    "spec": "spec:spec",
    "backup": "backup:backup",
    "restore": "backup:restore",
}
EXIT_BAD_INPUT = 2


def _options(
    show_version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False,
) -> None:
    """Is this prompt or agent change safe to release?"""
    if show_version:
        from importlib.metadata import version

        typer.echo(f"EvalGate {version('evalgate-app')}")
        raise typer.Exit


def build_cli(names: list[str]) -> typer.Typer:
    cli = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
    cli.callback(invoke_without_command=True)(_options)
    for name in names:
        module, attribute = COMMANDS[name].split(":")
        command = getattr(import_module(f"{__package__}.{module}"), attribute)
        if isinstance(command, typer.Typer):
            cli.add_typer(command, name=name)
        else:
            cli.command(name)(command)
    return cli


@contextmanager
def _without_collecting() -> Iterator[None]:
    """Imports make many objects and next to no garbage."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()


def main() -> None:
    # Pydantic would otherwise read every installed package's metadata in search of plug-ins.
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "__all__")
    arguments = sys.argv[1:] or ["app"]
    # Importing only the command that was asked for keeps `check` quick to start.
    names = [arguments[0]] if arguments[0] in COMMANDS else list(COMMANDS)
    try:
        with _without_collecting():
            cli = build_cli(names)
        cli(arguments, prog_name="evalgate")
    except (EvalGateError, OSError) as error:
        say(f"Error: {error}")
        sys.exit(EXIT_BAD_INPUT)
    except Exception:
        # Python's own status for a crash is 1, which a CI job would read as Block.
        traceback.print_exc()
        sys.exit(EXIT_BAD_INPUT)
