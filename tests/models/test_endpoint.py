import json
from threading import Event

import pytest
from pydantic import BaseModel

from evalgate_core.errors import InputError
from evalgate_core.models.endpoint import Endpoint
from evalgate_core.models.replies import AccessRefused, Cancelled, ModelError
from evalgate_core.models.structured import ask_for
from tests.support.scripted_endpoint import KEY, WRITER, Say

HELLO = [{"role": "user", "content": "Hello"}]


class Answer(BaseModel):
    title: str
    size: int = 1


def test_only_the_parameters_that_were_set_are_sent(endpoint, monkeypatch):
    for name in ("API_KEY", "ORG_ID", "PROJECT_ID", "CUSTOM_HEADERS"):
        monkeypatch.setenv(f"OPENAI_{name}", "X-Other: ambient")
    Endpoint(endpoint.url).chat(WRITER, HELLO, temperature=0, max_tokens=None)
    [request] = endpoint.requests
    assert request.body == {"model": WRITER, "messages": HELLO, "temperature": 0}
    assert "ambient" not in str(request.headers)
    assert "authorization" not in request.headers


@pytest.mark.parametrize(
    ("answer", "fault"),
    [
        (Say(""), "empty"),
        (Say(None), "empty"),
        (Say(" \u200b\n"), "empty"),
        (Say("It is", finish="length"), "token limit"),
        (Say("It is", finish="content_filter"), "content filter"),
        (Say("It is", finish="MAX_TOKENS"), "token limit"),
        (Say("It is", finish="abort"), "cut off with the reason “abort”"),
        (Say("é" * 600_000), "1 MB"),
        (Say(f"My key is {KEY}"), "held the endpoint's key"),
        (Say(None, tool_calls=[("send", json.dumps({"key": KEY}))]), "held the endpoint's key"),
    ],
    ids=range(10),
)
def test_a_reply_that_is_no_whole_answer_names_its_fault(endpoint, answer, fault):
    endpoint.say(answer)
    reply = endpoint.client().chat(WRITER, HELLO)
    assert fault in reply.fault
    assert KEY not in repr(reply)


@pytest.mark.parametrize(
    ("answer", "cause", "calls"),
    [
        (Say(f"Broken, {KEY}", status=500), "HTTP 500: Broken", 3),
        (Say(drop=True), "could not be reached", 3),
        (Say("Too long", status=400), "HTTP 400: Too long", 1),
        (Say("Flagged by moderation", status=403), "moderation", 1),
        (Say(raw='{"error": {"code": 502, "message": "Upstream"}}'), "HTTP 502: Upstream", 3),
        (Say(raw=f"<html>{KEY}</html>"), "not a chat completion", 1),
        (Say(raw='{"choices": []}'), "not a chat completion", 1),
        (Say(status=307, headers={"Location": "/elsewhere"}), "HTTP 307", 1),
        (Say("Tomorrow", status=429, headers={"Retry-After": "86400"}), "did not lift", 1),
    ],
)
def test_a_failed_call_names_its_cause_and_never_the_key(endpoint, answer, cause, calls):
    endpoint.script = answer
    with pytest.raises(ModelError, match=cause) as failure:
        endpoint.client().chat(WRITER, HELLO)
    assert KEY not in str(failure.value)
    assert not isinstance(failure.value, AccessRefused)
    assert len(endpoint.requests) == calls


@pytest.mark.parametrize(
    "answer",
    [
        Say(f"Incorrect key {KEY[:12]}***", status=401),
        Say("API key not valid", status=400),
        Say("No credit", status=402),
        Say("Forbidden", status=403),
        Say(status=429, raw='{"error": {"code": "insufficient_quota"}}'),
    ],
)
def test_a_bad_key_is_not_tried_again(endpoint, answer):
    endpoint.script = answer
    with pytest.raises(AccessRefused) as failure:
        endpoint.client().chat(WRITER, HELLO)
    assert KEY[:12] not in str(failure.value)
    assert len(endpoint.requests) == 1


def choice(**fields):
    return Say(raw=json.dumps({"choices": [fields], "usage": {"cost": 0.25}}))


@pytest.mark.parametrize("error", [{"code": 502, "message": f"Gone, {KEY}"}, f"Gone, {KEY}"])
@pytest.mark.parametrize("text", ["It is", ""])
def test_an_error_inside_a_choice_is_a_fault_that_keeps_the_text_and_the_cost(
    endpoint, error, text
):
    message = {"message": {"content": text}} if text else {}
    endpoint.say(choice(**message, finish_reason="stop", error=error))
    reply = endpoint.client().chat(WRITER, HELLO)
    assert reply.fault == (
        "The reply was cut off by an error at the provider. It said “Gone, [key removed]”."
    )
    assert (reply.text, reply.usage.cost_usd, len(endpoint.requests)) == (text, 0.25, 1)


REFUND = {"name": "refund", "arguments": '{"amount": 900}'}


@pytest.mark.parametrize(
    ("newer", "names"),
    [([], ["refund"]), ([REFUND], ["refund"]), ([{"name": "look"}], ["look", "refund"])],
)
def test_a_call_in_the_older_field_is_recorded_once(endpoint, newer, names):
    message = {"function_call": REFUND, "tool_calls": [{"function": one} for one in newer] or None}
    endpoint.say(choice(message=message, finish_reason="function_call"))
    reply = endpoint.client().chat(WRITER, HELLO)
    assert [call.name for call in reply.tool_calls] == names
    assert (reply.tool_calls[-1].arguments, reply.fault) == ({"amount": 900}, None)


def test_a_time_out_is_not_paid_for_twice(endpoint):
    released = Event()
    endpoint.say(lambda request: released.wait(60))
    with pytest.raises(ModelError, match=r"timed out after 0\.2 s"):
        endpoint.client(timeout=0.2).chat(WRITER, HELLO)
    released.set()


def test_rate_limits_are_waited_out_and_left_out_of_the_latency(endpoint, monkeypatch):
    class Waits(Event):
        """Moves the clock on instead of sleeping."""

        now = 0

        def wait(self, seconds):
            self.now += seconds

    stop = Waits()
    monkeypatch.setattr("time.perf_counter", lambda: stop.now)
    endpoint.say(*[Say(status=429, headers={"Retry-After": "7"})] * 5, "Done")
    reply = endpoint.client().chat(WRITER, HELLO, stop=stop)
    assert (reply.text, stop.now, reply.usage.seconds) == ("Done", 35, 0)


def test_stopping_ends_the_wait_for_a_rate_limit(endpoint):
    stop = Event()
    endpoint.say(lambda request: stop.set() or Say(status=429, headers={"Retry-After": "500"}))
    with pytest.raises(Cancelled):
        endpoint.client().chat(WRITER, HELLO, stop=stop)


def test_cost_is_the_endpoints_then_its_lists_then_the_published_price_or_unknown(endpoint):
    endpoint.models = [
        {"id": "listed", "pricing": {"prompt": "0.000001", "completion": "0.00001"}},
        {"id": "variable", "pricing": {"prompt": "-1", "completion": "-1"}},
    ]
    client = endpoint.client()
    assert client.models() == ["listed", "variable"]

    def cost(model, answer="Hi"):
        endpoint.say(answer)
        return client.chat(model, HELLO).usage.cost_usd

    assert cost("listed", Say("Hi", cost=0.25)) == 0.25
    assert cost("listed") == 0.0003
    assert cost("gpt-4o-mini") == cost("openai/gpt-4o-mini") == pytest.approx(0.000027)
    assert [cost("variable"), cost(WRITER), cost("deepseek-r1:7b")] == [None] * 3
    assert cost("listed", Say(raw='{"choices": [{"message": {"content": "No usage"}}]}')) is None


def test_a_model_that_is_not_listed_is_refused(endpoint):
    with pytest.raises(InputError, match=f"does not serve “lama-scripted”. It has {WRITER}"):
        endpoint.client().require_model("lama-scripted")


def test_invalid_and_cut_off_output_is_asked_for_again_and_all_of_it_is_counted(endpoint):
    cut_off = Say('{"title": "A"}', finish="length", cost=1)
    endpoint.say(Say('{"size": 2}', cost=1), cut_off, Say('```json\n{"title": "B"}\n```', cost=1))
    answer, usage = ask_for(Answer, endpoint.client(), WRITER, HELLO)
    assert (answer.title, usage.calls, usage.cost_usd) == ("B", 3, 3)
    assert "title: is required" in endpoint.requests[1].user
    schema = endpoint.requests[0].body["response_format"]["json_schema"]["schema"]
    assert (schema["required"], schema["additionalProperties"]) == (["title", "size"], False)


def test_an_endpoint_that_takes_no_schema_is_told_it_in_words(endpoint):
    endpoint.say(Say("response_format is not supported", status=400), {"title": "A"})
    assert ask_for(Answer, endpoint.client(), WRITER, HELLO)[0].title == "A"
    assert "response_format" not in endpoint.requests[1].body
    assert '"title"' in endpoint.requests[1].user
