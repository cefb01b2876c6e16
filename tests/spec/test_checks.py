import pytest
from hypothesis import given
from hypothesis import strategies as st

from evalgate_core.spec_agent.checks.suite import CHECKS, run_checks
from evalgate_core.spec_agent.contracts import Action, Prototype, Screen
from tests.support.spec_script import INVENTED_QUOTE, WRONG_COPY, parts, spec

R1, R2 = parts()["requirements"]
HOME, DONE = parts()["prototype"]["screens"]
S1 = parts()["stories"][0]


def many_requirements(number, last="must"):
    more = [
        {**R2, "id": f"R{n}", "text": f"Rule {n}.", "priority": "must"} for n in range(2, number)
    ]
    listed = [R1, *more, {**R2, "id": "last", "priority": last}]
    return {"requirements": listed, "stories.0.requirement_ids": [each["id"] for each in listed]}


# The check, a change that only it should fail, and what its defect must say.
FAULTS = [
    (1, {"stories": [S1, S1]}, "S1: this id is used 2 times"),
    (1, {"requirements.1.id": " "}, "an id is empty"),
    (2, {"requirements.1.acceptance_criteria": [" "]}, "R2: has no acceptance criteria"),
    (3, {"requirements.1.acceptance_criteria": ["It is shown fast."]}, "“fast” is vague"),
    (4, {"requirements.1.source_turn_ids": [3, 2]}, "R2: cites turn 2"),
    (4, {"requirements.1.source_turn_ids": [3, 9]}, "The user's turns are 1, 3"),
    (5, INVENTED_QUOTE, "R1: its quote “owners want loyalty points”"),
    (5, {"requirements.0.quote": "a walk"}, "R1: its quote"),
    (5, {"requirements.1.quote": "cancelling 2 hours ahead"}, "walk.” and cite turn 3"),
    (5, {"requirements.1.source_turn_ids": [1]}, "Set source_turn_ids to [3]"),
    (6, {"requirements.1.text": "The owner must be able to book walks"}, None),
    (7, many_requirements(6), "every one is a must"),
    (8, {"prd.non_goals": []}, "PRD non_goals: is empty"),
    (9, {"prd.metrics.0.target": "higher"}, "“higher” has no number"),
    (10, {"prd.risks": ["TBD"]}, "“TBD” is a placeholder"),
    (10, {"prototype.screens.0.elements.0.text": "Lorem ipsum"}, "Screen home"),
    (11, {"prd.integrations": ["Acme Maps"]}, "never mentioned “Acme Maps”"),
    (11, {"stories.0.benefit": "I get a Slack message"}, "S1: the user never mentioned “Slack”"),
    (11, {"interview.1.text": "Use PayPal?", "prd.integrations": ["PayPal"]}, "PayPal"),
    (12, {"stories.0.benefit": ""}, "S1: has no benefit"),
    (13, {"stories.0.requirement_ids": ["R1", "R9"]}, "S1: cites R9"),
    (14, {"requirements.1.priority": "must"}, "R2: is a must-have with no story"),
    (15, {"prototype.entry": "start"}, "Use one of: home, done"),
    (16, {"prototype.screens.1.actions": [{"label": "Pay", "target": "pay"}]}, "the button “Pay”"),
    (17, {"prototype.screens": [HOME, DONE, {**DONE, "id": "lost"}]}, "Screen lost"),
    (18, {"prototype.screens.1.final": False}, "Screen done: is a dead end"),
    (19, {"prototype.screens.0.requirement_ids": ["R7"]}, "Screen home: cites R7"),
    (19, {f"prototype.screens.{n}.requirement_ids": [] for n in (0, 1)}, "R1: is on no screen"),
    (20, WRONG_COPY, "R1: no screen says “Book walk”"),
    (20, {"prototype.screens.0.actions.0.label": "Book Walk"}, "“Book walk”"),
    (20, {"prototype.screens.0.actions.0.label": "Book walkers"}, "“Book walk”"),
]


def failures(changes):
    return {check.number: check.defects for check in run_checks(spec(changes)) if not check.passed}


@pytest.mark.parametrize("number", range(1, 21))
def test_a_flawless_spec_passes_each_check(number):
    assert list(CHECKS[number](spec())) == []


@pytest.mark.parametrize(("number", "changes", "said"), FAULTS)
def test_each_fault_fails_its_own_check_and_no_other(number, changes, said):
    found = failures(changes)
    assert (said or "R2: says the same as R1") in str(found.pop(number)[0])
    assert list(found) == ([17] if number == 15 else [])  # With no entry, nothing is reachable.


def test_every_check_has_a_failing_example_and_eleven_block():
    assert {number for number, _, _ in FAULTS} == set(range(1, 21))
    blocking = [check.number for check in run_checks(spec()) if check.blocking]
    assert blocking == [1, 2, 4, 5, 11, 13, 14, 15, 16, 17, 20]


@pytest.mark.parametrize(
    "changes",
    [
        many_requirements(5),
        many_requirements(6, last="could"),
        {"requirements.1.text": "Cancelling is fast."},
        {"requirements.1.text": "An owner books a walk, not online."},
        {"prd.integrations": ["None"]},
        {"prd.non_goals": ["Slack messages"]},
        {"prd.title": "A todo list for walks"},
        {"requirements.0.acceptance_criteria": ["The owner's dog and the walkers' vans show."]},
        {"requirements.0.acceptance_criteria": ['The button says "Book walk."']},
        {"requirements.1.acceptance_criteria": ["The log line is 'refused 2'."]},
    ],
)
def test_what_only_looks_like_a_fault_passes(changes):
    assert failures(changes) == {}


def test_an_empty_spec_does_not_pass_for_want_of_anything_to_check():
    assert {2, 15} <= set(failures({"requirements": [], "stories": [], "prototype.screens": []}))


@pytest.mark.parametrize(
    ("claim", "is_offered"),
    [
        ("Owners may cancel until two hours before a walk.", True),
        ("Owners can rate our walkers with stars and share a photo of the walk.", False),
    ],
)
def test_only_a_paraphrase_is_offered_the_users_sentence_as_its_quote(claim, is_offered):
    (defect,) = failures({"requirements.1.quote": claim, "requirements.1.text": claim})[5]
    assert ("set the quote to" in defect.problem) == is_offered


def test_a_quote_from_the_agents_own_question_is_no_provenance():
    changes = {
        "requirements.0.source_turn_ids": [2],
        "requirements.0.quote": "happen after a booking",
    }
    assert set(failures(changes)) == {4, 5}


@given(st.lists(st.sets(st.integers(0, 6)), min_size=1, max_size=6))
def test_reachable_screens_are_closed_under_buttons_and_each_has_a_way_in(links):
    screens = [
        Screen(**{**DONE, "id": str(n), "actions": [Action(label="", target=str(t)) for t in to]})
        for n, to in enumerate(links)
    ]
    reached = {int(name) for name in Prototype(entry="0", screens=screens).reachable()}
    assert reached == {0} | {t for n in reached for t in links[n] if t < len(links)}
