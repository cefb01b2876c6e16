"""`evalgate app`: starts the database, then serves the pages."""

import os
import runpy
import socket
import sys
from typing import Annotated

import typer

from evalgate_core.bundle import BUNDLE
from evalgate_core.errors import InputError
from evalgate_core.store import accounts

DEFAULT_PORT = 8501
_PORTS_TRIED = 100


def app(
    port: Annotated[
        int | None,
        typer.Option(min=1, max=65535, help=f"Default: the first free port from {DEFAULT_PORT}."),
    ] = None,
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    no_browser: Annotated[bool, typer.Option("--no-browser", help="Open no browser.")] = False,
) -> None:
    """Start the app."""
    port = _free_port(host, range(port, port + 1) if port else _usual_ports())
    # Bad settings and the first install of PostgreSQL show here, and not behind a waiting page.
    accounts.start_database()
    options = [f"--server.address={host}", f"--server.port={port}"]
    if no_browser:
        options.append("--server.headless=true")
    # The one place where the core meets Streamlit is its command line, so it is run by name.
    sys.argv = ["streamlit", "run", str(BUNDLE / "Home.py"), *options]
    runpy.run_module("streamlit", run_name="__main__")


def _usual_ports() -> range:
    return range(DEFAULT_PORT, DEFAULT_PORT + _PORTS_TRIED)


def _free_port(host: str, ports: range) -> int:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    for port in ports:
        try:
            with socket.create_server((host, port), family=family):
                return port
        except OSError as error:
            cause = os.strerror(error.errno) if error.errno and error.errno > 0 else error
    raise InputError(f"Cannot listen on {host}:{port} ({cause}). Choose another --host or --port.")
