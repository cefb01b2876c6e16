"""A real OpenAI-compatible server on loopback, whose answers a test scripts."""

import json
import re
import threading
import time
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

KEY = "sk-scripted-4f9a1c77e2"
WRITER = "llama-scripted"
JUDGE = "qwen-scripted"


@dataclass
class Say:
    """One answer. A script may also give a plain string, or a dict to be sent as JSON text."""

    text: str | None = ""
    finish: str = "stop"
    tool_calls: tuple = ()  # (name, arguments as JSON text)
    cost: float | None = None
    delay: float = 0
    status: int = 200
    headers: dict = field(default_factory=dict)
    raw: str | None = None  # the whole body
    drop: bool = False  # close the connection without a word

    def body(self):
        if self.raw is not None:
            return self.raw
        if self.status != 200:
            return json.dumps({"error": {"message": self.text}})
        calls = [{"function": {"name": n, "arguments": a}} for n, a in self.tool_calls]
        message = {"role": "assistant", "content": self.text, "tool_calls": calls}
        return json.dumps(
            {
                "choices": [{"message": message, "finish_reason": self.finish}],
                "usage": {"prompt_tokens": 100, "completion_tokens": 20, "cost": self.cost},
            }
        )


@dataclass
class Request:
    body: dict
    headers: dict

    @property
    def model(self):
        return self.body["model"]

    @property
    def user(self):
        return self.body["messages"][-1]["content"]

    @property
    def shape(self):
        """The name of the Pydantic model that a structured call asks for."""
        return self.body.get("response_format", {}).get("json_schema", {}).get("name")

    def marks(self, score=4, quote=None, findings=()):
        """A judge's valid answer to this request. By default it quotes how the response starts."""
        response = re.search(r"<(response-\w+)>\n(.*)\n</\1>", self.user, re.DOTALL)[2]
        mark = {"quote": quote or response[:80], "reason": "Scripted.", "score": score}
        names = self.body["response_format"]["json_schema"]["schema"]["properties"]
        return {name: list(findings) if name == "findings" else mark for name in names}


def echo(request):
    """The default script: a judge gives 4s, and a writer repeats the input."""
    return request.marks() if request.shape == "Ratings" else f"You said: {request.user}"


class ScriptedEndpoint(ThreadingHTTPServer):
    """Set `script` to a function of the `Request`, or queue answers with `say`."""

    request_queue_size = 256

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.env = {"EVALGATE_MODEL_URL": self.url, "EVALGATE_MODEL_KEY": KEY}
        self.lock = threading.Lock()
        self.reset()
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def reset(self):
        self.models = [{"id": WRITER}, {"id": JUDGE}]
        self.script = echo
        self.requests = []
        self.queued = []
        self.active = self.most_at_once = 0

    def say(self, *answers):
        """These answer the next calls, in order. After them the script does."""
        self.queued += answers

    def client(self, timeout=60):
        from evalgate_core.models.endpoint import Endpoint

        return Endpoint(self.url, KEY, timeout)

    def close(self):
        self.shutdown()
        self.server_close()

    def answer(self, request):
        with self.lock:
            self.requests.append(request)
            self.active += 1
            self.most_at_once = max(self.most_at_once, self.active)
            answer = self.queued.pop(0) if self.queued else self.script
        answer = answer(request) if callable(answer) else answer
        if not isinstance(answer, Say):
            answer = Say(answer if isinstance(answer, str) else json.dumps(answer))
        time.sleep(answer.delay)
        with self.lock:
            self.active -= 1
        return answer


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        self.reply(Say(raw=json.dumps({"data": self.server.models})))

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        headers = {name.lower(): value for name, value in self.headers.items()}
        self.reply(self.server.answer(Request(body, headers)))

    def reply(self, say):
        if say.drop:
            self.close_connection = True
            return
        content = say.body().encode()
        self.send_response(say.status)
        for name, value in {"Content-Length": len(content), **say.headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(content)

    def handle(self):
        with suppress(ConnectionError):  # The client timed out, or was killed.
            super().handle()

    def log_message(self, *arguments):
        pass
