"""Events as one block of HTML, under a heading for each of the viewer's days."""

from datetime import tzinfo
from html import escape
from itertools import groupby

from evalgate_core.store.audit import Event
from evalgate_core.wording import count, score
from evalgate_ui.badges import LOOKS
from evalgate_ui.forms import spelled

_ICONS = {
    "created": "add_circle",
    "imported": "upload",
    "changed": "edit",
    "archived": "archive",
    "restored": "unarchive",
    "deleted": "delete",
    "decided": "gavel",
}
_PAGES = {"run": "report?run=", "spec": "spec-agent?run=", "prompt": "prompts?version="}
_NAMES_SHOWN = 5


def timeline_html(events: list[Event], zone: tzinfo) -> str:
    parts = []
    for day, of_day in groupby(events, lambda event: event.created_at.astimezone(zone).date()):
        rows = "".join(_row(event, zone) for event in of_day)
        parts.append(f"<h4>{day:%A} {day.day} {day:%B %Y}</h4><ol>{rows}</ol>")
    return f'<div class="eg-timeline">{"".join(parts)}</div>'


def describe(event: Event) -> str:
    """The event's details in words."""
    details, said = event.details, []
    if "average" in details:
        cases, active = details.get("cases", 0), details.get("active_cases", 0)
        scope = f"{cases:,} of {active:,} active cases" if cases < active else count(cases, "case")
        said += [f"average {score(details['average'])}", scope]
        said += [f"{details.get('gate')} gate", str(details.get("source")).replace("_", " ")]
        if details.get("simulated") and details.get("source") != "simulated":
            said.append("simulated in part")
    if "added" in details:
        said.append(f"{details['added']:,} added, {details.get('updated', 0):,} updated")
    if fields := details.get("fields"):
        said.append(", ".join(spelled(field).lower() for field in fields))
    if "status" in details and event.action != "archived":
        said.append(f"now {details['status']}")
    if names := details.get("names"):
        more = details.get("count", len(names)) - _NAMES_SHOWN
        said.append(", ".join(names[:_NAMES_SHOWN]) + (f" and {more:,} more" if more > 0 else ""))
    if event.restored:
        said.append("from a backup file")
    return " · ".join(said)


def _row(event: Event, zone: tzinfo) -> str:
    subject = f"<strong>{escape(event.subject)}</strong>"
    if event.entity in _PAGES and event.entity_id and event.action != "deleted":
        subject = f'<a href="{_PAGES[event.entity]}{event.entity_id}">{subject}</a>'
    if look := LOOKS.get(event.details.get("decision", "")):
        subject += f' <span class="decision {look.colour}">{look.symbol} {look.word}</span>'
    entity = f"{event.entity}s" if "count" in event.details else event.entity
    return (
        f"<li><time>{event.created_at.astimezone(zone):%H:%M:%S %Z}</time>"
        f'<i aria-hidden="true" data-icon="{_ICONS.get(event.action, "circle")}"></i>'
        f"<span>{escape(spelled(f'{entity} {event.action}'))}</span>"
        f"<div>{subject} <small>{escape(describe(event))}</small></div></li>"
    )
