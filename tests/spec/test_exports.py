import json
from html.parser import HTMLParser

from markdown_it import MarkdownIt

from evalgate_core.spec_agent import exports
from evalgate_core.spec_agent.contracts import Spec
from evalgate_core.spec_agent.files import recordings
from evalgate_ui.spec.wireframe import screen_map
from tests.support.spec_script import HOSTILE, hostile_parts, spec


class Tags(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.names, self.links, self.text = set(), [], ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.names.add(tag)
        self.links += [value for name, value in attributes if name in ("href", "src")]

    def handle_data(self, data):
        self.text += data


def test_the_prd_holds_its_requirements_criteria_and_exact_copy():
    text = exports.prd_markdown(spec())
    for expected in ("# Walkies", "## Open questions", "An owner books a walk.", "- Book walk"):
        assert expected in text


def test_a_models_text_stays_text_in_markdown():
    hostile = Spec.model_validate(hostile_parts())
    for text in (exports.prd_markdown(hostile), exports.stories_markdown(hostile)):
        page = Tags(MarkdownIt().render(text))
        assert page.names == {"h1", "h2", "ul", "li", "code"}
        assert " ".join(HOSTILE.split()) in page.text


def test_a_long_answer_is_exported_whole():
    assert "the end" in exports.prd_markdown(spec({"interview.2.text": "word " * 500 + "the end"}))


def test_a_models_text_stays_text_in_the_prototype():
    page = Tags(exports.prototype_html(Spec.model_validate(hostile_parts())))
    assert not page.names & {"script", "img"}
    assert set(page.links) == {"#screen-0", "#screen-1"}
    assert HOSTILE in page.text


def test_the_prototype_says_what_is_broken():
    broken = spec({"prototype.screens.0.actions.0.target": "pay"})
    text = Tags(exports.prototype_html(broken)).text
    assert "leads to “pay”, which does not exist" in text
    assert "Thanks (cannot be reached)" in text


def test_the_map_marks_lost_screens_and_quotes_their_names():
    changes = {"prototype.screens.1.id": 'a"] [image="x\\'}
    source = screen_map(spec(changes).prototype, "home")
    assert json.dumps('a"] [image="x\\\n(cannot be reached)') in source
    assert "done\\n(does not exist)" in source


def test_the_markdown_says_how_its_spec_was_graded():
    delivered = recordings()["dog-walking"].delivered
    text = exports.stories_markdown(delivered.spec, exports.grade_of(delivered))
    assert "Revision 1, with 5 blocking defects (3 from the checks, 2 from the judge)" in text
