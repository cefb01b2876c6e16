"""Checks of the PRD, and of wording anywhere in the spec."""

import re
from collections.abc import Iterator

from evalgate_core.domain.fields import is_blank
from evalgate_core.spec_agent.contracts import Part, Spec
from evalgate_core.spec_agent.mentions import mentions
from evalgate_core.spec_agent.scorecard import Defect
from evalgate_core.wording import quote

_PLACEHOLDER = re.compile(
    r"\b(TBD|TBC|TODO|FIXME|XXX+)\b|^\s*(\.\.\.|…)\s*$"
    r"|(?i:\blorem ipsum\b|\bto be (determined|decided|defined)\b|^\W*placeholder( text)?\W*$"
    r"|[\[<](insert|your|placeholder)\b[^\]>]{0,60}[\]>])"
)
_NOTHING = re.compile(r"\W*(none( \w+)?|n/?a|no integrations?)?\W*", re.IGNORECASE)
_GENERIC_ENDING = re.compile(r"\s+(API|SDK|integration|service)s?$", re.IGNORECASE)
# A writer may name a product without listing it under integrations. These are looked for anywhere.
_WELL_KNOWN = re.compile(
    r"\b(Airtable|Apple Pay|Asana|Auth0|AWS|Azure|Calendly|DocuSign|Dropbox|Facebook|Firebase"
    r"|Fitbit|GitHub|Gmail|Google(?: (?:Calendar|Drive|Maps|Pay|Sheets))?|HubSpot|Instagram|Jira"
    r"|LinkedIn|Mailchimp|Microsoft(?: Teams)?|Okta|Outlook|PayPal|Pipedrive|QuickBooks|Salesforce"
    r"|SAP|SendGrid|Shopify|Slack|Strava|Stripe|Trello|Twilio|WhatsApp|Xero|Zapier|Zendesk|Zoho)\b"
)


def has_sections(spec: Spec) -> Iterator[Defect]:
    """The PRD has a problem, users, goals, non-goals, metrics, risks and open questions"""
    prd = spec.prd
    sections = {
        "problem": [prd.problem],
        "users": prd.users,
        "goals": prd.goals,
        "non_goals": prd.non_goals,
        "metrics": [metric.name for metric in prd.metrics],
        "risks": prd.risks,
        "open_questions": prd.open_questions,
    }
    for name, lines in sections.items():
        if all(map(is_blank, lines)):
            yield Defect(part="prd", where=f"PRD {name}", problem="is empty. Write it.")


def metrics_have_targets(spec: Spec) -> Iterator[Defect]:
    """Every success metric has a target"""
    for metric in spec.prd.metrics:
        if not re.search(r"\d|\bzero\b", metric.target, re.IGNORECASE):
            problem = f"its target {quote(metric.target)} has no number. Give one."
            yield Defect(part="prd", where=f"Metric {quote(metric.name)}", problem=problem)


def no_placeholders(spec: Spec) -> Iterator[Defect]:
    """No placeholder text"""
    prd = spec.prd
    undecided = (*prd.non_goals, *prd.risks, *prd.open_questions, *prd.integrations)
    for part, where, lines in [*_commitments(spec), ("prd", "PRD", [*undecided])]:
        if found := next(filter(None, map(_PLACEHOLDER.search, lines)), None):
            problem = f"{quote(found[0])} is a placeholder. Write the real text."
            yield Defect(part=part, where=where, problem=problem)


def integrations_mentioned(spec: Spec) -> Iterator[Defect]:
    """Every integration named was mentioned by the user"""
    said = "\n".join(spec.user_turns.values())
    named: list[tuple[Part, str, str]] = [
        ("prd", "PRD integrations", name)
        for name in spec.prd.integrations
        if not _NOTHING.fullmatch(name)
    ]
    for part, where, lines in _commitments(spec):
        named += [(part, where, name) for name in _WELL_KNOWN.findall("\n".join(lines))]
    for part, where, name in dict.fromkeys(named):
        if not mentions(said, _GENERIC_ENDING.sub("", name.strip())):
            problem = f"the user never mentioned {quote(name)}. Remove it; add nothing instead."
            yield Defect(part=part, where=where, problem=problem)


def _commitments(spec: Spec) -> list[tuple[Part, str, list[str]]]:
    """The text that says what will be built. Non-goals, risks and questions promise nothing."""
    prd = spec.prd
    metrics = [text for metric in prd.metrics for text in (metric.name, metric.target)]
    found: list[tuple[Part, str, list[str]]] = [
        ("prd", "PRD", [prd.title, prd.problem, *prd.users, *prd.goals, *metrics])
    ]
    found += [("requirements", r.id, [r.text, *r.acceptance_criteria]) for r in spec.requirements]
    found += [("stories", s.id, [s.role, s.want, s.benefit, *s.criteria]) for s in spec.stories]
    found += [("prototype", f"Screen {s.id}", s.wording) for s in spec.prototype.screens]
    return found
