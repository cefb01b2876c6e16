"""The Simulate actions. None of them replaces what the user typed."""

from collections.abc import Sequence

from evalgate_core.domain.responses import Response
from evalgate_core.drafting import is_users_own, keeping_own_figures
from evalgate_core.simulator import Fault, simulate, with_simulated_figures
from evalgate_core.store.cases import StoredCase
from evalgate_core.store.drafts import load_drafts, save_drafts
from evalgate_core.wording import count
from evalgate_ui.run.edits import DraftId, current_edits, save_edits
from evalgate_ui.run.setup import RunSetup
from evalgate_ui.states import flash


def simulate_all(setup: RunSetup) -> None:
    simulated = simulate_cases(setup, setup.cases)
    kept = len(setup.cases) - simulated
    kept_note = f" Kept {kept:,} of your own." if kept else ""
    flash(f"Simulated {count(simulated, 'response')}.{kept_note}")


def simulate_cases(setup: RunSetup, cases: Sequence[StoredCase], fault: Fault | None = None) -> int:
    simulations = {
        stored.id: keeping_own_figures(
            simulate(setup.prompt.prompt, stored.case, fault, setup.project_forbidden), draft
        )
        for stored, draft in _settled_drafts(setup, cases)
        if not is_users_own(draft)
    }
    save_drafts(setup.session, setup.prompt.id, simulations)
    return len(simulations)


def simulate_figures(setup: RunSetup, cases: Sequence[StoredCase]) -> None:
    filled = {
        stored.id: with_simulated_figures(setup.prompt.prompt, stored.case, draft)
        for stored, draft in _settled_drafts(setup, cases)
    }
    save_drafts(setup.session, setup.prompt.id, filled)
    flash("Simulated the missing figures. The run will say “simulated”.")


def _settled_drafts(
    setup: RunSetup, cases: Sequence[StoredCase]
) -> list[tuple[StoredCase, Response]]:
    """Each case with its draft, leaving out any that has an edit still waiting to be saved."""
    save_edits()
    waiting = current_edits().unsaved
    drafts = load_drafts(setup.session, setup.prompt.id, [stored.id for stored in cases])
    return [
        (stored, drafts.get(stored.id, Response()))
        for stored in cases
        if DraftId(setup.prompt.id, stored.id) not in waiting
    ]
