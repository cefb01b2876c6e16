"""Runs a user's job in a thread of the app, so that it outlives the page that started it."""

from collections.abc import Sequence
from threading import Lock, Thread
from uuid import UUID

from evalgate_core.domain.runs import Attempt, Run
from evalgate_core.errors import EvalGateError, InputError
from evalgate_core.judge import library
from evalgate_core.judge.job import Job
from evalgate_core.judge.plan import Plan, plan_judging
from evalgate_core.models.responding import Parameters, errors_wanted_again, is_wanted
from evalgate_core.store import live
from evalgate_core.store.errors import ConflictError
from evalgate_core.store.projects import get_project
from evalgate_core.store.prompts import list_prompts
from evalgate_core.store.runs import get_prompt_id, save_run
from evalgate_core.store.session import Session


class Task:
    """Running, saved, or stopped with a `message` that says why."""

    def __init__(self, job: Job) -> None:
        self.job = job
        self.running = False
        self.saved = False
        self.message = "The run was interrupted."
        self.unkept: dict[int, Attempt] = {}

    def start(self, session: Session) -> None:
        self.running, self.message = True, "The run was interrupted."
        Thread(target=self._work, args=(session,), daemon=True).start()

    def save(self, session: Session) -> None:
        """The run has the job's id, so it is saved once however often this is tried."""
        plan = self.job.plan
        # Archiving the version meanwhile must not cost the user what they paid for.
        save_run(session, self.job.decide(session), _if_runnable(session, plan.prompt_id))
        live.close_job(session, plan.id)
        self.saved = True

    def _work(self, session: Session) -> None:
        def keep(arrived: dict[int, Attempt]) -> None:
            self.unkept |= arrived
            live.keep_attempts(session, self.job.plan.id, self.unkept)
            self.unkept = {}

        try:
            keep({})
            if halt := self.job.run(keep):
                self.message = halt.message
            else:
                self.job.stage = "Saving"
                self.save(session)
        except EvalGateError as error:
            self.message = str(error)
        finally:
            self.running = False


_tasks: dict[UUID, Task] = {}
_locks: dict[UUID, Lock] = {}


def current_task(session: Session) -> Task | None:
    """The user's running, stopped or last saved job. After a crash it comes from the database."""
    with _lock(session):
        task = _tasks.get(session.user_id)
        if task and task.running:
            return task
        stored_id = live.unfinished_job_id(session)
        if task and (task.job.plan.id == stored_id or (task.saved and not stored_id)):
            return task
        _tasks.pop(session.user_id, None)
        if stored_id and (stored := live.unfinished_job(session)):
            job = Job(Plan.model_validate_json(stored.plan), stored.attempts)
            _tasks[session.user_id] = Task(job)
        return _tasks.get(session.user_id)


def start(session: Session, plan: Plan, attempts: Sequence[Attempt]) -> Task:
    job = Job(plan, attempts)
    job.connect(session.email)
    with _lock(session):
        live.begin_job(
            session, plan.id, plan.model_dump_json(), plan.parameters.model_dump_json(), attempts
        )
        task = _tasks[session.user_id] = Task(job)
        task.start(session)
    return task


def resume(session: Session, task: Task, cap_usd: float | None) -> None:
    """The cap is for what is still to do."""
    with _lock(session):
        if not task.running and not task.saved:
            job = Job(task.job.plan.model_copy(update={"cap_usd": cap_usd}), task.job.attempts)
            job.connect(session.email)
            task.job = job
            task.start(session)


def discard(session: Session, task: Task) -> None:
    with _lock(session):
        if task.running:
            raise ConflictError("The run was resumed in another tab. Cancel it first.")
        live.close_job(session, task.job.plan.id)
        _tasks.pop(session.user_id, None)


def dismiss(session: Session, task: Task) -> None:
    """Frees a saved job's memory, once its user has seen that it is saved."""
    with _lock(session):
        if _tasks.get(session.user_id) is task:
            del _tasks[session.user_id]


def retry_errors(
    session: Session, run: Run, parameters: Parameters, workers: int, cap_usd: float | None
) -> Task:
    """Calls the model for the error results alone. In a judged run, their answers are judged."""
    run = _under_todays_keywords(session, run)
    attempts = errors_wanted_again((r.attempt for r in run.results), run.project_forbidden)
    if not any(map(is_wanted, attempts)):
        raise InputError(
            "Every error here holds forbidden text. A second try would not undo that failure."
        )
    judging = None
    if run.judge:
        known = library.latest(session)
        # The family rule was met, or overridden, when the run was judged.
        judging = plan_judging(
            run.judge.model,
            run.prompt.model,
            attempts,
            known,
            run.judge.rubric,
            allow_same_family=True,
        )
    plan = Plan.following(
        run,
        prompt_id=get_prompt_id(session, run.id),
        parameters=parameters,
        workers=workers,
        cap_usd=cap_usd,
        judging=judging,
    )
    if plan.prompt_id and not _if_runnable(session, plan.prompt_id):
        raise InputError("This run's prompt version is archived. Restore it to run it again.")
    return start(session, plan, attempts)


def judge_run(
    session: Session,
    run: Run,
    model: str,
    rubric: str | None,
    *,
    allow_same_family: bool = False,
    workers: int = 8,
    cap_usd: float | None = None,
) -> Task:
    """A run that had a rubric keeps one, so that judging it again cannot drop its holds."""
    run = _under_todays_keywords(session, run)
    attempts = [result.attempt for result in run.results]
    judging = plan_judging(
        model,
        run.prompt.model,
        attempts,
        library.latest(session),
        rubric or (run.judge.rubric if run.judge else None),
        allow_same_family=allow_same_family,
    )
    plan = Plan.following(
        run,
        prompt_id=get_prompt_id(session, run.id),
        parameters=Parameters.model_validate_json(live.parameters_of(session, run.id)),
        workers=workers,
        cap_usd=cap_usd,
        judging=judging,
        fetches=False,
    )
    attempts = [judging.reopened(attempt) for attempt in attempts]
    if not Job(plan, attempts).unjudged:
        raise InputError("This judge has already scored every response that there is to judge.")
    return start(session, plan, attempts)


def _under_todays_keywords(session: Session, run: Run) -> Run:
    """A new run must not Ship what the project has forbidden since the old one."""
    keywords = dict.fromkeys(run.project_forbidden + get_project(session).forbidden_keywords)
    return run.model_copy(update={"project_forbidden": tuple(keywords)})


def _if_runnable(session: Session, prompt_id: UUID | None) -> UUID | None:
    runnable = list_prompts(session, statuses=("active", "draft")) if prompt_id else []
    return prompt_id if any(version.id == prompt_id for version in runnable) else None


def _lock(session: Session) -> Lock:
    return _locks.setdefault(session.user_id, Lock())
