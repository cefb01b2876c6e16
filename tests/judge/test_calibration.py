import pytest

from evalgate_core.errors import InputError
from evalgate_core.judge import library
from evalgate_core.judge.calibration import calibrate, judge_notes
from evalgate_core.store import audit, labels, runs
from evalgate_core.store.errors import ConflictError
from tests.support.judged import TONE, label, save_judged
from tests.support.scripted_endpoint import JUDGE

SCORES = [1, 2, 3, 4, 5] * 4


def notes(session, run):
    return " ".join(judge_notes(session, [result.judgement for result in run.results]))


def test_kappa_is_withheld_until_the_twentieth_label(any_session):
    run = save_judged(any_session, SCORES)
    label(any_session, SCORES[:19])
    assert calibrate(any_session, TONE, JUDGE).agreement.kappa is None
    assert "not calibrated on tone v1" in notes(any_session, run)

    label(any_session, SCORES)
    assert calibrate(any_session, TONE, JUDGE).agreement.kappa == 1
    assert "is calibrated on tone v1. Agreement is strong" in notes(any_session, run)


def test_a_response_judged_twice_is_labelled_and_counted_once(any_session):
    save_judged(any_session, [5] * 10)
    save_judged(any_session, [2] * 10)
    label(any_session, SCORES)
    assert [one.responses for one in labels.list_judged(any_session)] == [10]
    assert [one.judge for one in calibrate(any_session, TONE, JUDGE).labelled] == [(2,)] * 10


def test_labels_serve_another_judge_but_not_another_rubric_version(session):
    second = TONE.model_copy(update={"version": 2})
    save_judged(session, SCORES)
    save_judged(session, SCORES[::-1], judge="gemma")
    save_judged(session, SCORES, second)
    label(session, SCORES)
    assert calibrate(session, TONE, "gemma").agreement.kappa == -1
    assert calibrate(session, second, JUDGE).agreement.n == 0


def test_false_passes_the_matrix_and_the_largest_disagreements(session):
    save_judged(session, [5, 4, 2, None, 3])
    label(session, [1, 3, 2, 1, 5])
    calibration = calibrate(session, TONE, JUDGE)
    assert calibration.false_passes == (2, 4)
    assert calibration.agreement.n == 4
    assert calibration.matrix[0] == [0, 0, 0, 0, 1]
    assert [one.position for one in calibration.largest_disagreements(9)] == [0, 4, 1]


def test_a_label_is_whole_is_not_overwritten_and_can_be_taken_back(any_session):
    run = save_judged(any_session, [4])
    item = labels.next_to_label(any_session, TONE, JUDGE)
    assert (item.case, item.response) == (run.results[0].case, "Answer 0")
    with pytest.raises(InputError, match="every dimension"):
        labels.add_label(any_session, TONE, item.digest, [None])
    labels.add_label(any_session, TONE, item.digest, [3])
    labels.add_label(any_session, TONE, item.digest, [3])
    with pytest.raises(ConflictError):
        labels.add_label(any_session, TONE, item.digest, [5])
    labels.delete_label(any_session, TONE, item.digest)
    assert labels.next_to_label(any_session, TONE, JUDGE) == item
    events = [e.action for e in audit.list_events(any_session).items if e.entity == "label"]
    assert events == ["deleted", "created"]

    runs.delete_runs(any_session, [run.id])
    assert labels.list_judged(any_session) == []


def test_a_rubric_version_never_changes(any_session):
    library.save_rubric(any_session, TONE)
    with pytest.raises(ConflictError):
        library.save_rubric(any_session, TONE.model_copy(update={"pass_mark": 2}))
    easier = library.built_in()["safety"].model_copy(update={"pass_mark": 2})
    with pytest.raises(InputError, match="built in"):
        library.save_rubric(any_session, easier)
    library.save_rubric(any_session, easier.model_copy(update={"version": 2}))
    assert library.latest(any_session)["safety"].pass_mark == 2
    assert library.latest(None)["safety"].pass_mark == 4.5
