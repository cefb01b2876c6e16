"""The timeline that the database keeps of the project."""

import streamlit as st

from evalgate_core.store import audit
from evalgate_core.store.audit import EVERY_EVENT, EventFilter
from evalgate_ui.audit.timeline import timeline_html
from evalgate_ui.forms import spelled
from evalgate_ui.links import link
from evalgate_ui.listing import filter_box, search_box
from evalgate_ui.paging import Pager
from evalgate_ui.session import current_session
from evalgate_ui.states import empty_state, page_header
from evalgate_ui.times import day_span, viewer_zone
from evalgate_ui.url import days_box

session = current_session()
page_header(
    "Audit",
    "Everything created, changed, archived, deleted, run and decided. Users cannot edit it.",
)

kinds = audit.event_kinds(session)
with st.container(horizontal=True):
    search = search_box("audit", "Search names")
    entities = filter_box("audit", "Kind", kinds.entities, spelled)
    actions = filter_box("audit", "Action", kinds.actions, spelled)
    days = days_box("Days", value=[], label_visibility="collapsed")
since, until = day_span(days[0], days[-1]) if days else (None, None)
where = EventFilter(search.strip(), entities, actions, since, until)

pager = Pager("audit", where)
page = audit.list_events(session, where, after=pager.cursor)
if page.items:
    st.html(timeline_html(page.items, viewer_zone()))
    pager.controls(page.next)
elif where == EVERY_EVENT:
    with empty_state("Nothing has happened yet", "Every change and run will be listed here."):
        link("Registry", "Add test cases")
else:
    empty_state("No event matches", "Clear the search or a filter.", ":material/search_off:")
