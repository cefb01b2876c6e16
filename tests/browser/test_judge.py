"""The Judge page: labelling blind, calibration, and rubrics."""

from playwright.sync_api import expect

from evalgate_core.domain.rubrics import Criterion, Rubric
from evalgate_core.judge import library
from tests.support.browser import click, fill, visit
from tests.support.judged import LEVELS, label, save_judged

MARKUP = "![x](http://127.0.0.1:1/x.png) <img src=http://127.0.0.1:1/y.png> **b**"
SCORES = [1, 2, 3, 4, 5] * 4


def test_the_twentieth_label_reveals_kappa_and_all_text_stays_text(page, session):
    levels = [f"{level} {MARKUP}" for level in LEVELS]
    dimension = Criterion(name=MARKUP, question=MARKUP, levels=levels)
    rubric = Rubric(name=MARKUP, description=MARKUP, dimensions=[dimension])
    save_judged(session, SCORES, rubric, judge=MARKUP, text=MARKUP)
    label(session, SCORES[:19], rubric, judge=MARKUP)
    visit(page, "/judge")
    expect(page.get_by_text("Kappa is withheld until 20")).to_be_visible()

    click(page, "Label responses")
    expect(page.get_by_text(f"{MARKUP} 19")).to_be_visible()
    expect(page.get_by_role("radio", name="Superb")).not_to_be_checked()
    click(page, "Save the label")
    expect(page.get_by_text("Rate every dimension")).to_be_visible()
    page.get_by_text(f"Awful. {MARKUP}").click()
    click(page, "Save the label")
    expect(page.get_by_text("Nothing left to label")).to_be_visible()

    visit(page, "/judge")
    expect(page.get_by_text("quadratic weighted kappa 0.8000")).to_be_visible()
    expect(page.get_by_text("1 of 13", exact=True)).to_be_visible()
    expect(page.get_by_text(f"{MARKUP} 19")).to_be_visible()
    visit(page, "/judge?view=Rubrics")
    expect(page.get_by_text(f"Superb. {MARKUP}")).to_be_visible()


def test_an_edit_is_a_new_version_and_a_refused_one_keeps_its_text(page, session):
    visit(page, "/judge")
    expect(page.get_by_text("No run has been judged yet")).to_be_visible()
    visit(page, "/judge?view=Rubrics")
    click(page, "Edit")
    levels = "Levels of dimension 1: five lines, from 1 (worst) to 5"
    fill(page, "What is rated", "Our answers.")
    fill(page, levels, "Bad\nGood")
    click(page, "Save as version 2")
    expect(page.get_by_text("describes 2 levels")).to_be_visible()
    fill(page, levels, "\n".join(LEVELS))
    click(page, "Save as version 2")
    expect(page.get_by_text("Superb.")).to_be_visible()
    edited = library.latest(session)["groundedness"]
    assert (edited.version, edited.description) == (2, "Our answers.")
