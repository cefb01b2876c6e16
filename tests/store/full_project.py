"""A project with a row in every table, and everything that a user can read back from one."""

from typing import Any
from uuid import uuid4

from pydantic import TypeAdapter

from evalgate_core.demo.story import load_demo
from evalgate_core.domain.parameters import Parameters
from evalgate_core.domain.responses import Response
from evalgate_core.spec_agent import saved
from evalgate_core.spec_agent.measures import measure
from evalgate_core.spec_agent.trace import Setup, Trace
from evalgate_core.store import (
    audit,
    cases,
    drafts,
    labels,
    projects,
    prompts,
    rubrics,
    runs,
    specs,
)
from tests.store.examples import AWKWARD, PROMPT, case, run_of
from tests.support.judged import fill_judge_tables

# In every kind of text that the project holds, and in no other project.
MARK = "zebrafinch"


def fill_project(session):
    projects.rename_project(session, MARK)
    projects.set_forbidden_keywords(session, [MARK])
    load_demo(session)
    rich = case(
        MARK,
        input=MARK + AWKWARD,
        tags=[MARK, AWKWARD],
        forbidden_keywords=[MARK],
        expected_patterns=[r"\d+"],
        expected_tools=[{"name": "pay", "arguments": {"z": 1e22, "a": 2**70}}],
        max_cost_usd=1e-7,
    )
    prompt = PROMPT.model_copy(update={"name": MARK, "text": MARK, "tools": ({"name": "pay"},)})
    run = run_of([rich], MARK + AWKWARD, prompt)
    run = run.model_copy(update={"called_with": (Parameters(temperature=0.5), Parameters())})
    runs.save_checked_run(session, run)
    version, stored = runs.get_prompt_id(session, run.id), cases.find_case(session, MARK)
    drafts.save_drafts(session, version, {stored.id: Response(text=MARK, latency_ms=0.1)})

    trace = Trace(idea=MARK, prompts="", setup=Setup(writer_model="writer", judge_model="judge"))
    saved.save_trace(session, trace)
    specs.save_benchmark(session, uuid4(), MARK, measure([trace]).model_dump_json())
    fill_judge_tables(session, MARK)


def contents(session):
    """As plain JSON. Defaults are left out, so that a field added later changes nothing here."""
    versions = prompts.list_prompts(session)
    read = {
        "project": projects.get_project(session).model_dump(exclude={"id"}),
        "cases": cases.all_cases(session),
        "prompts": versions,
        "drafts": [drafts.load_drafts(session, version.id) for version in versions],
        "runs": [runs.get_run(session, run.id) for run in runs.list_runs(session).items],
        "specs": [saved.load_trace(session, spec.id) for spec in specs.list_specs(session).items],
        "benchmark": saved.latest_benchmark(session),
        "rubrics": rubrics.list_rubrics(session),
        "labels": [
            labels.list_labelled(session, rubric, judged.judge_model)
            for rubric in rubrics.list_rubrics(session)
            for judged in labels.list_judged(session)
        ],
        "events": [
            event.model_dump(exclude={"restored"})
            for event in audit.list_events(session, limit=1000).items
            if (event.entity, event.action) != ("project", "restored")
        ],
    }
    return TypeAdapter(Any).dump_python(read, mode="json", exclude_defaults=True)
