import pytest

from evalgate_core.judge.form import LONGEST_QUOTE, Mark

START = "Members reserve a variety of tools for their own projects, such as power tools, saws and"
LINE = f"{START} wheelbarrows too"


@pytest.mark.parametrize(
    ("quote", "kept"),
    [
        (LINE[: LONGEST_QUOTE - 1] + "0", START),
        (LINE, LINE),
        ("Members reserve a varie0", "Members reserve a varie0"),
    ],
)
def test_only_a_quote_cut_at_the_limit_loses_its_last_word(quote, kept):
    assert Mark(quote=quote, score=3).quote == kept
