"""The account's project, as `check --save` uses it."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

from evalgate_core.cli.accounts import command_session
from evalgate_core.cli.terminal import say
from evalgate_core.domain.cases import Case
from evalgate_core.domain.prompts import Prompt
from evalgate_core.domain.runs import Run
from evalgate_core.store.cases import ACTIVE_CASES, add_new_cases, case_names, redefined_cases
from evalgate_core.store.projects import get_project
from evalgate_core.store.prompts import require_usable
from evalgate_core.store.runs import save_checked_run
from evalgate_core.wording import count, quote, some


class SavingProject:
    """Signs in and refuses a prompt that could not be saved, before anything is paid for."""

    def __init__(self, prompt: Prompt, active: Sequence[Case]) -> None:
        self.session = command_session()
        require_usable(self.session, prompt)
        self.forbidden = get_project(self.session).forbidden_keywords
        registered = case_names(self.session, ACTIVE_CASES)
        in_file = {case.name: case for case in active}
        shared = {key: in_file[name] for key, name in registered.items() if name in in_file}
        differing = list(map(quote, redefined_cases(self.session, shared)))
        self.active_cases = len(in_file.keys() | registered.values())
        self.notes = []
        if differing:
            self.notes.append(
                f"The registry has another definition of {count(len(differing), 'case')} "
                f"({some(differing)}). This run uses the file's, and the registry keeps its own."
            )
            say(self.notes[0])

    def begin_saving(self, cases: Sequence[Case]) -> None:
        """The database stores the new cases while this process scores them."""
        self._adding = ThreadPoolExecutor(1).submit(add_new_cases, self.session, cases)

    def save(self, run: Run) -> None:
        self._adding.result()
        save_checked_run(self.session, run, cases=())
        say(f"Saved. In the app, its report is at /report?run={run.id}")
