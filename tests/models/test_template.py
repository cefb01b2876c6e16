import pytest
from hypothesis import given
from hypothesis import strategies as st

from evalgate_core.errors import InputError
from evalgate_core.models.template import messages_for, require_variables
from tests.support.scoring import attempt


def case(**columns):
    return attempt(expected_keywords=["a"], **columns).case


@pytest.mark.parametrize(
    ("prompt", "messages"),
    [
        ("Be kind.", [("system", "Be kind."), ("user", "question")]),
        ("", [("user", "question")]),
        ("Answer {{input}} for {{ shop }}", [("user", "Answer question for Acme")]),
        ("You are {{shop}}. {{n}}", [("system", "You are Acme. [1, true]"), ("user", "question")]),
        ('{x} {{"a": 1}} {{}} {{input}}', [("user", '{x} {{"a": 1}} {{}} question')]),
    ],
)
def test_what_the_model_is_sent(prompt, messages):
    sent = messages_for(prompt, case(vars={"shop": "Acme", "n": [1, True]}))
    assert [(message["role"], message["content"]) for message in sent] == messages


@given(st.lists(st.sampled_from(["{{input}}", "{{shop}}", "\\1", "\\g<0>", "{", "}"]), min_size=1))
def test_a_value_is_never_read_as_a_template(parts):
    text = "".join(parts)
    [message] = messages_for("{{input}}|{{shop}}", case(input=text, vars={"shop": text}))
    assert message["content"] == f"{text}|{text}"


def test_every_missing_variable_is_named_at_once():
    cases = [case(name="one", vars={"shop": ""}), case(name="two")]
    with pytest.raises(InputError) as refusal:
        require_variables("{{shop}} {{city}} {{input}}", cases)
    assert "{{shop}} in 1 case (“two”); {{city}} in 2 cases" in str(refusal.value)
