"""Scripted model endpoints on loopback."""

import pytest

from tests.support.scripted_endpoint import ScriptedEndpoint


@pytest.fixture
def endpoint(monkeypatch, tmp_path):
    """Retries in this process pause for milliseconds, not seconds."""
    monkeypatch.setattr("evalgate_core.models.connection.FIRST_PAUSE", 0.001)
    server = ScriptedEndpoint()
    server.env["XDG_CACHE_HOME"] = str(tmp_path / "cache")
    yield server
    server.close()
