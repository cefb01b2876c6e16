import re
from pathlib import Path

ROOT = Path(__file__).parents[1]


def test_no_pattern_repeats_a_group_possessively():
    """Python before 3.11.5, as in Debian 12, matches `(?:…)++` wrongly: `abc` is read as `ab`.

    That cut the last letter off keywords. An atomic group, `(?>(?:…)+)`, is right everywhere.
    """
    possessive_group = re.compile(r"(?<!\\)\)(?:[*+?]|\{[\d,]+\}+)\+")
    sources = [*ROOT.glob("evalgate_*/**/*.py"), *ROOT.glob("pages/*.py")]
    assert len(sources) > 100
    assert [path for path in sources if possessive_group.search(path.read_text("utf-8"))] == []
