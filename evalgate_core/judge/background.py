"""Runs a user's job in a thread of the app, so that it outlives the page that started it."""

from collections.abc import Sequence
from threading import Lock
from uuid import UUID

from evalgate_core.domain.parameters import Parameters
from evalgate_core.domain.runs import Attempt, Run
from evalgate_core.errors import InputError
from evalgate_core.judge import library
from evalgate_core.judge.job import Job
from evalgate_core.judge.plan import Plan, plan_judging
from evalgate_core.judge.task import Task, if_runnable
from evalgate_core.models.responding import errors_wanted_again, is_wanted
from evalgate_core.store import live
from evalgate_core.store.errors import ConflictError, NotFoundError
from evalgate_core.store.projects import get_project
from evalgate_core.store.runs import get_prompt_id, get_summary
from evalgate_core.store.session import Session

_tasks: dict[UUID, Task] = {}
_locks: dict[UUID, Lock] = {}


def current_task(session: Session) -> Task | None:
    """The user's running, stopped or last saved job, whichever process had it."""
    with _lock(session):
        task = _tasks.get(session.user_id)
        if task and task.running:
            return task
        if stored := live.unfinished_job(session):
            if not task or task.job.plan.id != stored.id:
                task = Task(Plan.model_validate_json(stored.plan), stored.size)
                _tasks[session.user_id] = task
            if task.follow(session, stored):
                return task
            # It broke off while its cases were being stored, before any call.
            task.discard(session)
        if task and (task.saved or _is_saved(session, task.job.plan.id)):
            task.saved, task.elsewhere = True, None
            return task
        _tasks.pop(session.user_id, None)
        return None


def start(session: Session, plan: Plan, attempts: Sequence[Attempt]) -> Task:
    task = Task(plan, len(attempts))
    with _lock(session):
        task.begin(session, attempts)
        _tasks[session.user_id] = task
    return task


def resume(session: Session, task: Task, cap_usd: float | None) -> None:
    """The cap is for what is still to do."""
    with _lock(session):
        if not task.running and not task.saved:
            task.resume(session, cap_usd)


def cancel(session: Session, task: Task) -> None:
    if task.running:
        task.job.cancel()
    else:
        live.ask_to_cancel(session, task.job.plan.id)


def save_as_it_is(session: Session, task: Task) -> None:
    with _lock(session):
        _require_stopped(task)
        if not task.saved:
            task.save_as_it_is(session)


def discard(session: Session, task: Task) -> None:
    with _lock(session):
        _require_stopped(task)
        task.discard(session)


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
    if plan.prompt_id and not if_runnable(session, plan.prompt_id):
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


def _require_stopped(task: Task) -> None:
    if task.running:
        raise ConflictError("The run was resumed in another tab. Cancel it first.")


def _is_saved(session: Session, run_id: UUID) -> bool:
    try:
        get_summary(session, run_id)
    except NotFoundError:
        return False
    return True


def _lock(session: Session) -> Lock:
    return _locks.setdefault(session.user_id, Lock())
