"""Many signed-in users at once.

Each signs in through Chromium, and then speaks the browser's side of Streamlit's socket itself:
twenty browsers on the server's own cores would measure the browsers. So these are server times.
"""

import random
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from statistics import median, quantiles
from typing import NamedTuple

from playwright.sync_api import Page
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.sync.client import connect
from websockets.sync.connection import Connection
from websockets.typing import Origin, Subprotocol

from benchmarks.timing import print_table
from evalgate_core.demo.story import load_demo
from evalgate_core.store.runs import save_checked_run
from evalgate_core.store.session import Session
from tests.support.runs import reply, run_of

SECONDS = 60
PAUSE = (2, 6)
ACTIONS = (
    *("", "?category=safety", "?view=Cases+by+run", "registry", "prompts", "run", "report"),
    *("results", "results?show=fail", "results?search=refund", "compare", "audit"),
)


class User(NamedTuple):
    """`mark` stands in this user's rows and in nobody else's."""

    cookie: str
    mark: str


class Answer(NamedTuple):
    action: str
    seconds: float
    failed: bool
    marks: set[str]


def enlist(page: Page, session: Session, with_demo: bool) -> User:
    cookie = "; ".join(f"{each['name']}={each['value']}" for each in page.context.cookies())
    page.context.close()
    mark = f"owner-{session.user_id.hex[:12]}"
    if with_demo:
        load_demo(session)
        save_checked_run(session, run_of(reply(mark), label=mark, source="simulated"))
    else:
        save_checked_run(session, run_of(reply(mark), label=mark))
    return User(cookie, mark)


def measure(url: str, users: list[User]) -> None:
    marks = [user.mark for user in users]

    def visit(user: User, together: bool) -> list[Answer]:
        with connect(
            f"{url.replace('http', 'ws', 1)}/_stcore/stream",
            origin=Origin(url),
            subprotocols=[Subprotocol("streamlit")],
            additional_headers={"Cookie": user.cookie},
            max_size=None,
            proxy=None,
        ) as socket:
            choose = random.Random(users.index(user))
            answers: list[Answer] = []
            end = time.monotonic() + SECONDS
            while time.monotonic() < end if together else len(answers) < 3 * len(ACTIONS):
                time.sleep(choose.uniform(*PAUSE) if together else 0.1)
                action = (
                    choose.choice(ACTIONS) if together else ACTIONS[len(answers) % len(ACTIONS)]
                )
                answers.append(_act(socket, action, marks))
            return answers

    # The first user has the large project, and every other a copy of the demo.
    alone: defaultdict[tuple[bool, str], list[float]] = defaultdict(list)
    for user in users[:2]:
        for answer in visit(user, together=False):
            alone[user is users[0], answer.action].append(answer.seconds)
    with ThreadPoolExecutor(len(users)) as pool:
        visits = list(pool.map(lambda user: visit(user, together=True), users))
    seen = [
        (user, answer) for user, answers in zip(users, visits, strict=True) for answer in answers
    ]
    ratios = [a.seconds / median(alone[user is users[0], a.action]) for user, a in seen]
    figures = {
        "Actions": len(seen),
        "Errors": sum(answer.failed for _, answer in seen),
        "Showed the user's own marked rows": sum(user.mark in a.marks for user, a in seen),
        "Showed another user's": sum(bool(a.marks - {user.mark}) for user, a in seen),
        "Median time": f"{median(answer.seconds for _, answer in seen):.2f} s",
        "Median, against one user alone": f"{median(ratios):.1f} times",
        "95th percentile, against one user alone": f"{quantiles(ratios, n=20)[-1]:.1f} times",
        "Within 3 times": f"{sum(ratio <= 3 for ratio in ratios) / len(ratios):.1%}",
    }
    title = f"{len(users)} users, each acting every {PAUSE[0]} to {PAUSE[1]} s (server time)"
    print_table(title, ["Figure", "Value"], figures.items())


def _act(socket: Connection, action: str, marks: list[str]) -> Answer:
    request, reply_ = BackMsg(), ForwardMsg()
    request.rerun_script.page_name, _, request.rerun_script.query_string = action.partition("?")
    start, received = time.perf_counter(), b""
    socket.send(request.SerializeToString())
    while not reply_.HasField("script_finished") or reply_.script_finished:
        message = socket.recv(timeout=60, decode=False)
        reply_.ParseFromString(message)
        received += message
    seconds = time.perf_counter() - start
    failed = b"Try again" in received or b"Sign out" not in received
    return Answer(action, seconds, failed, {mark for mark in marks if mark.encode() in received})
