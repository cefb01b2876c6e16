"""Makes many calls at once, within a cap on spending, and stops when told to."""

import math
import time
from collections import deque
from collections.abc import Callable, Iterable
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from threading import Event, Lock
from typing import Literal, NamedTuple, TypeVar

from evalgate_core.errors import EvalGateError
from evalgate_core.models.replies import Cancelled, ModelError, Usage
from evalgate_core.wording import count, dollars

T = TypeVar("T")
INTERRUPTED = "The run was interrupted."


class Halt(NamedTuple):
    kind: Literal["cancelled", "cap", "failure"]
    message: str


class Stop(Event):
    """Setting it ends every wait to retry, and `is_set` tells that no call may start.

    While it `lets_finish`, a judgement that has begun still takes its other samples, so that
    none is wasted. No call starts from `at`, by the wall clock, which runs on through a sleep.
    """

    lets_finish = True
    at = math.inf

    def is_set(self) -> bool:
        return (super().is_set() and not self.lets_finish) or time.time() >= self.at


class Caller:
    """Calls in flight when it halts are paid for, so they are awaited and kept."""

    def __init__(self, workers: int, cap_usd: float | None) -> None:
        self.workers = workers
        self.cap_usd = cap_usd
        self.spent_usd = self.lost_usd = 0.0
        self.unpriced = self.lost = 0
        self.halted: Halt | None = None
        self.stop = Stop()
        self._dearest: float | None = None
        self._charging = Lock()

    @property
    def spending(self) -> str:
        said = [f"{dollars(round(self.spent_usd, 6))} spent"]
        if self.unpriced:
            unpriced = f"cost not measured for {count(self.unpriced, 'call')}"
            said = [*said, unpriced] if self.spent_usd or self.lost else ["cost not measured"]
        if self.lost:
            lost = count(self.lost, "call")
            said.append(f"{dollars(round(self.lost_usd, 6))} counted for {lost} with no answer")
        return ", ".join(said)

    def halt(self, halt: Halt) -> None:
        self.halted = self.halted or halt
        if halt.kind != "cancelled":
            self.stop.lets_finish = False
        self.stop.set()

    def call_each(
        self,
        positions: Iterable[int],
        call: Callable[[int], tuple[T, Usage]],
        keep: Callable[[dict[int, T]], None],
    ) -> None:
        """`call` runs in workers' threads, and `keep` in this one as soon as answers arrive."""
        waiting = deque(positions)
        flying: dict[Future[tuple[T, Usage]], int] = {}
        arrived: dict[int, T] = {}
        self._dearest = None
        with ThreadPoolExecutor(self.workers) as pool:
            while True:
                while waiting and self._has_room(len(flying)):
                    position = waiting.popleft()
                    flying[pool.submit(call, position)] = position
                if arrived:
                    self._keep(keep, arrived)
                if not flying:
                    return
                arrived = {}
                for future in wait(flying, return_when=FIRST_COMPLETED).done:
                    position = flying.pop(future)
                    try:
                        arrived[position], usage = future.result()
                    except Cancelled as error:
                        self.halt(Halt("failure", INTERRUPTED))
                        usage = error.usage
                    except ModelError as error:
                        self.halt(Halt("failure", str(error)))
                        usage = error.usage
                    self._charge(usage)

    def charge_lost(self, cautious_usd: float | None) -> None:
        """For a call that may have been charged for and brought no answer, in a worker's thread.

        It halts at once if another would not fit, since a retry or a further sample may follow.
        """
        with self._charging:
            if cautious_usd is None:
                self.unpriced += 1
            else:
                self._dearest = max(self._dearest or 0, cautious_usd)
                self.lost += 1
                self.lost_usd = round(self.lost_usd + self._dearest, 12)
            if not self._fits(1):
                self._halt_at_cap()

    def _keep(self, keep: Callable[[dict[int, T]], None], arrived: dict[int, T]) -> None:
        try:
            keep(arrived)
        except (EvalGateError, OSError) as error:
            self.halt(Halt("failure", f"Stopped, because answers could not be kept. {error}"))

    def _charge(self, usage: Usage) -> None:
        with self._charging:
            if usage.cost_usd is not None:
                self.spent_usd = round(self.spent_usd + usage.cost_usd, 12)
                self._dearest = max(self._dearest or 0, usage.cost_usd)
            elif usage.calls:
                self.unpriced += 1

    def _has_room(self, flying: int) -> bool:
        if self.halted or flying >= self.workers:
            return False
        fits = self._fits(flying + 1)
        if not fits and not flying:
            self._halt_at_cap()
        return fits

    def _fits(self, calls: int) -> bool:
        """Each call is taken to cost as much as the dearest so far."""
        if self.cap_usd is None:
            return True
        if self.unpriced:
            return False
        counted = self.spent_usd + self.lost_usd
        if self._dearest is None:
            # The first call goes alone, to learn the price.
            return calls == 1 and counted < self.cap_usd
        return round(counted + calls * self._dearest, 12) <= self.cap_usd

    def _halt_at_cap(self) -> None:
        cap = dollars(self.cap_usd)
        message = f"Stopped at the cap of {cap}: {self.spending}."
        if self.unpriced:
            message = f"A call's cost was not measured, so a cap of {cap} cannot hold."
        self.halt(Halt("cap", message))
