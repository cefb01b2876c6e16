"""What the forms show reads back the same, and a diff hides no change."""

import html
import re

from hypothesis import given
from hypothesis import strategies as some

from evalgate_core.files.cells import as_items, as_patterns
from evalgate_ui.diff import diff_html
from evalgate_ui.registry.cells import items_text, patterns_text

AWKWARD = some.text("ab1,;|\"'[]-* \n“”", min_size=1, max_size=8)


@given(some.lists(AWKWARD.map(str.strip).filter(bool), max_size=4), some.sampled_from(["\n", ", "]))
def test_keywords_read_back_as_they_were(items, separator):
    assert as_items(items_text(items, separator)) == items


@given(some.lists(AWKWARD.filter(str.strip), max_size=3))
def test_patterns_read_back_as_they_were(patterns):
    assert as_patterns(patterns_text(patterns)) == patterns


@given(*[some.text("ab <&\n", max_size=30).filter(lambda text: text.count("\n") < 9)] * 2)
def test_a_diff_spells_out_both_texts(before, after):
    rows = re.findall(r'<div class="(\w+)"[^>]*>(.*?)</div>', diff_html(before, after), re.DOTALL)
    for text, other_side in ((before, "added"), (after, "removed")):
        shown = "".join(
            re.sub("</?(ins|del)>", "", row) for kind, row in rows if kind != other_side
        )
        assert html.unescape(shown) == f"{text}\n"


def test_a_diff_folds_a_long_unchanged_stretch():
    same = "\n".join(map(str, range(100)))
    shown = diff_html(f"{same}\nthe old word", f"{same}\nthe new word")
    assert "94 unchanged lines" in shown
    assert "the <ins>new </ins>word" in shown
