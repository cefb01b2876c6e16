"""Keeps a command's paid-for answers on disk until its run has been delivered."""

import json
from contextlib import suppress
from hashlib import blake2b
from pathlib import Path
from typing import Any

from platformdirs import user_cache_path
from pydantic_core import to_json

from evalgate_core.domain.judgements import Judgement
from evalgate_core.domain.parameters import Parameters
from evalgate_core.domain.responses import Response
from evalgate_core.domain.runs import Attempt
from evalgate_core.judge.job import Job
from evalgate_core.settings import load_settings

_SHAPES_ANSWERS: dict[str, Any] = {"prompt": True, "parameters": {"temperature"}}


class Journal:
    """Named by all that shapes a response, so a new key or another judge pays for none again.

    Its first line holds what the model was `called_with`. Each other line is an answer.
    """

    def __init__(self, job: Job) -> None:
        settings = load_settings()
        judging = (settings.judge and settings.judge.url, job.plan.judging)
        self._judging = blake2b(to_json(judging), digest_size=8).hexdigest()
        self.called_with = job.plan.all_parameters
        digest = blake2b(ascii(settings.model and settings.model.url).encode(), digest_size=16)
        digest.update(job.plan.model_dump_json(include=_SHAPES_ANSWERS).encode())
        for case, response, _ in job.attempts:
            digest.update((case.model_dump_json() + response.model_dump_json()).encode())
        folder = user_cache_path("evalgate", appauthor=False) / "answers"
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        # A retry may raise the token limit, which is the cure for a reply that was cut off.
        self.with_errors = folder / f"{digest.hexdigest()}.errors"
        self.unfinished = self.with_errors.with_suffix(f".{job.plan.parameters.max_tokens or 0}")

    def read(self, path: Path, attempts: list[Attempt]) -> dict[int, Attempt]:
        """The attempts that the file has an answer for. Its first line becomes this journal's."""
        kept: dict[int, Attempt] = {}
        first, *lines = (path.read_bytes() if path.exists() else b"").split(b"\n")
        with suppress(ValueError):  # A crash can tear a line.
            self.called_with = tuple(map(Parameters.model_validate, json.loads(first)))
        for line in lines:
            with suppress(ValueError):
                position, response, judgement, judging = json.loads(line)
                attempt = Attempt(attempts[position].case, Response.model_validate(response))
                if judgement and judging == self._judging:
                    kept[position] = attempt._replace(judgement=Judgement.model_validate(judgement))
                elif position not in kept or kept[position].response != attempt.response:
                    kept[position] = attempt
        return kept

    def keep(self, attempts: dict[int, Attempt]) -> None:
        with self.unfinished.open("a", encoding="utf-8") as file:
            if not file.tell():
                file.write(to_json(self.called_with).decode())
            for position, (_, response, judgement) in attempts.items():
                judged = judgement.model_dump_json() if judgement else "null"
                file.write(
                    f'\n[{position},{response.model_dump_json()},{judged},"{self._judging}"]'
                )

    def close(self, *, has_errors: bool) -> None:
        """The next run starts afresh, unless it asks to retry this one's errors."""
        with suppress(FileNotFoundError):  # Nothing was called, or the command ran twice at once.
            self.unfinished.replace(self.with_errors)
            if not has_errors:
                self.with_errors.unlink()
