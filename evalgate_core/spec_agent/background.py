"""Runs the graph in a thread that saves every step, so that it outlives the page that began it."""

import logging
from threading import Event, Lock, Thread
from uuid import UUID

from evalgate_core.errors import EvalGateError
from evalgate_core.spec_agent.saved import save_trace
from evalgate_core.spec_agent.steps import Agent
from evalgate_core.spec_agent.trace import Trace
from evalgate_core.store.errors import ConflictError, NotFoundError
from evalgate_core.store.session import Session


class Job(Thread):
    """`trace` is ahead of `saved` only when a save failed, which `problem` then explains."""

    def __init__(self, session: Session, agent: Agent, saved: Trace, trace: Trace) -> None:
        super().__init__(daemon=True)
        self.session, self.agent = session, agent
        self.saved, self.trace = saved, trace
        self.stopping = Event()
        self.problem: str | None = None

    def run(self) -> None:
        from evalgate_core.spec_agent.graph import advance  # LangGraph is slow to import.

        try:
            self._save()
            for longer in advance(self.agent, self.trace, self.stopping):
                self.trace = longer
                self._save()
        except (ConflictError, NotFoundError):
            pass  # It went on elsewhere or was deleted, and what is stored stands.
        except EvalGateError as error:
            self.problem = str(error)
            return
        except Exception:
            logging.getLogger(__name__).exception("The spec agent stopped")
            self.problem = "The agent met a fault in EvalGate. The server's log has the details."
            return
        with _lock:
            del _jobs[self.session.user_id, self.trace.id]

    def _save(self) -> None:
        if self.trace is not self.saved:
            save_trace(self.session, self.trace, after=self.saved)
            self.saved = self.trace


_jobs: dict[tuple[UUID, UUID], Job] = {}
_lock = Lock()


def job_for(session: Session, trace_id: UUID) -> Job | None:
    """One that is running, or that stopped with a problem."""
    return _jobs.get((session.user_id, trace_id))


def with_unsaved_steps(session: Session, saved: Trace) -> Trace:
    """The trace, and any steps that a job paid for and could not save."""
    job = job_for(session, saved.id)
    return job.trace if job and job.saved == saved else saved


def start(session: Session, agent: Agent, saved: Trace) -> None:
    """Continues a saved trace, unless a job is doing so already."""
    with _lock:
        earlier = job_for(session, saved.id)
        if earlier and earlier.is_alive():
            return
        job = Job(session, agent, saved, with_unsaved_steps(session, saved))
        _jobs[session.user_id, saved.id] = job
        job.start()
