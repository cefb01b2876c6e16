"""Scripted model endpoints on loopback."""

import pytest

from tests.support.scripted_endpoint import ScriptedEndpoint


@pytest.fixture
def endpoint(monkeypatch):
    """Retries in this process pause for milliseconds, not seconds."""
    monkeypatch.setattr("evalgate_core.models.connection.FIRST_PAUSE", 0.001)
    server = ScriptedEndpoint()
    yield server
    server.close()
