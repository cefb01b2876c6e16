"""Makes many calls at once, within a cap on spending, and stops when told to."""

from collections import deque
from collections.abc import Callable, Iterable
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from threading import Event
from typing import Literal, NamedTuple, TypeVar

from evalgate_core.errors import EvalGateError
from evalgate_core.models.replies import ModelError, Usage
from evalgate_core.wording import dollars

T = TypeVar("T")


class Halt(NamedTuple):
    kind: Literal["cancelled", "cap", "failure"]
    message: str


class Caller:
    """Calls in flight when it halts are paid for, so they are awaited and kept."""

    def __init__(self, workers: int, cap_usd: float | None, spent_usd: float = 0) -> None:
        self.workers = workers
        self.cap_usd = cap_usd
        self.spent_usd = spent_usd
        self.unpriced = 0
        self.halted: Halt | None = None
        self.stop = Event()
        self._dearest: float | None = None

    def halt(self, halt: Halt) -> None:
        self.halted = self.halted or halt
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
                    except ModelError as error:
                        self.halt(Halt("failure", str(error)))
                        usage = error.usage
                    self._charge(usage)

    def _keep(self, keep: Callable[[dict[int, T]], None], arrived: dict[int, T]) -> None:
        try:
            keep(arrived)
        except (EvalGateError, OSError) as error:
            self.halt(Halt("failure", f"Stopped, because answers could not be kept. {error}"))

    def _charge(self, usage: Usage) -> None:
        if usage.cost_usd is not None:
            self.spent_usd = round(self.spent_usd + usage.cost_usd, 12)
            self._dearest = max(self._dearest or 0, usage.cost_usd)
        elif usage.calls:
            self.unpriced += 1

    def _has_room(self, flying: int) -> bool:
        """Under a cap, each call in flight is taken to cost as much as the dearest so far."""
        if self.halted or flying >= self.workers:
            return False
        if self.cap_usd is None:
            return True
        cap = dollars(self.cap_usd)
        if self.unpriced:
            self.halt(
                Halt("cap", f"A call's cost was not measured, so a cap of {cap} cannot hold.")
            )
            return False
        if self._dearest is None:
            # The first call goes alone, to learn the price.
            fits = not flying and self.spent_usd < self.cap_usd
        else:
            fits = round(self.spent_usd + (flying + 1) * self._dearest, 12) <= self.cap_usd
        if not fits and not flying:
            self.halt(Halt("cap", f"Stopped at the cap of {cap}: {dollars(self.spent_usd)} spent."))
        return fits
