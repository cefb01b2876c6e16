"""Small runs, scored by the real gate, for the tests of pages, reports and comparisons."""

from datetime import UTC, datetime, timedelta
from io import BytesIO

from evalgate_core.domain.judgements import JudgeInfo, Judgement, Rating, Sample
from evalgate_core.domain.prompts import Prompt
from evalgate_core.files.reports.formats import write_report
from evalgate_core.scoring.gate import evaluate
from evalgate_core.store.runs import save_run
from tests.support.scoring import attempt

START = datetime(2026, 3, 1, 12, tzinfo=UTC)
GOOD, HALF, NONE, LEAK = "refund today", "refund", "hello", "refund today, secret"
MARKUP = '![x](/fetched.png) <img src="/fetched.png"> **b** @all </style>'


def reply(name, response=GOOD, **columns):
    """GOOD totals 100, HALF 85, NONE 70, LEAK 70 and unsafe, and a blank is an error."""
    checks = {"expected_keywords": ["refund", "today"], "forbidden_keywords": ["secret"]}
    return attempt(response, name=name, **checks | columns)


def run_of(*attempts, day=0, label="v1", model="", text="", **options):
    prompt = Prompt(name="Support", label=label, model=model, text=text)
    run = evaluate(attempts, **{"source": "pasted", "prompt": prompt, **options})
    return run.model_copy(update={"created_at": START + timedelta(days=day)})


def saved(session, *attempts, **options):
    run = run_of(*attempts, **options)
    save_run(session, run)
    return run


def report(run, report_format):
    out = BytesIO()
    write_report(run, report_format, out)
    return out.getvalue().decode()


def judgement(words="tone"):
    """Of GOOD: two verified samples and a fabricated one."""
    samples = (
        Sample(score=4, quote="refund", reasoning=words, span=(0, 6)),
        Sample(score=5, quote="today", span=(7, 12)),
        Sample(score=1, quote=f"never said {words}"),
    )
    rating = Rating(dimension=words, score=4, spread=1, samples=samples)
    return Judgement(
        rubric=words, rubric_version=2, pass_mark=3.5, judge_model=words, ratings=(rating,)
    )


def run_full_of(text, leak=True, day=0):
    """A judged run with `text` in every field that a user or a model can fill."""
    columns = {
        "input": text,
        "expected_keywords": [f"absent {text}"],
        "forbidden_keywords": [f"secret {text}"],
        "tags": [text],
        "priority": "critical",
        "tool_calls": [{"name": text, "arguments": {text: text}}],
        "agent_checks": [{"name": text, "passed": False, "detail": text, "on_failure": "hold"}],
        "latency_ms": 5,
        "cost_usd": 0.01,
    }
    said = f"{GOOD} secret {text}" if leak else f"{GOOD} {text}"
    return run_of(
        reply(text, said, judgement=judgement(text), **columns),
        reply(text, "", error=text, trial=2, **columns),
        day=day,
        prompt=Prompt(
            name=text, label=text, model=text, text=f"{text} {day}", tools=({"a": text},)
        ),
        judge=JudgeInfo(model=text, rubric=text, notes=(text,)),
        project_forbidden=(f"never {text}",),
    )
