"""The twenty checks in their order, and which of them block."""

from evalgate_core.spec_agent.checks import prd, prototype, requirements, stories
from evalgate_core.spec_agent.contracts import Spec
from evalgate_core.spec_agent.scorecard import CheckResult

CHECKS = {
    1: requirements.unique_ids,
    2: requirements.have_criteria,
    3: requirements.testable,
    4: requirements.cite_user_turns,
    5: requirements.quotes_found,
    6: requirements.no_duplicates,
    7: requirements.prioritised,
    8: prd.has_sections,
    9: prd.metrics_have_targets,
    10: prd.no_placeholders,
    11: prd.integrations_mentioned,
    12: stories.well_formed,
    13: stories.map_to_requirements,
    14: stories.cover_must_haves,
    15: prototype.entry_exists,
    16: prototype.actions_lead_somewhere,
    17: prototype.all_reachable,
    18: prototype.no_dead_ends,
    19: prototype.show_requirements,
    20: prototype.copy_is_verbatim,
}
FABRICATION = frozenset({4, 5, 11})
BLOCKING = FABRICATION | {1, 2, 13, 14, 15, 16, 17, 20}


def run_checks(spec: Spec) -> tuple[CheckResult, ...]:
    """Each check's docstring is its title."""
    return tuple(
        CheckResult(
            number=number,
            title=check.__doc__ or check.__name__,
            blocking=number in BLOCKING,
            defects=tuple(check(spec)),
        )
        for number, check in CHECKS.items()
    )
