"""Where Home.py, `pages`, `sql` and the theme are: packed into a wheel, or atop a checkout."""

from pathlib import Path

_PACKED = Path(__file__).with_name("bundled")
BUNDLE = _PACKED if _PACKED.is_dir() else Path(__file__).parents[1]
