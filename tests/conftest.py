"""Loads the fixtures in `tests/support`, and keeps tests off the developer's own data and keys."""

import os
from pathlib import Path

from hypothesis import settings

SUPPORT = Path(__file__).parent / "support"
pytest_plugins = [f"tests.support.{path.stem}" for path in sorted(SUPPORT.glob("*_fixtures.py"))]

for name in list(os.environ):
    if name.startswith(("EVALGATE_", "SUPABASE_")) and name != "EVALGATE_OUTSIDE_DATA":
        del os.environ[name]

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")
