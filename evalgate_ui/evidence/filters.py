"""The filters that the dashboard and Results share."""

from typing import get_args

import streamlit as st

from evalgate_core.domain.cases import Category, Priority
from evalgate_core.store import explore
from evalgate_core.store.explore import Filters
from evalgate_ui import url
from evalgate_ui.times import day_span

NAMES = ("run", "prompt", "model", "category", "priority", "tag", "from", "to")


def filter_bar(choices: explore.Choices) -> Filters:
    selects = {
        "prompt": choices.prompts,
        "model": choices.models,
        "category": get_args(Category),
        "priority": get_args(Priority),
        "tag": choices.tags,
    }
    with st.container(horizontal=True, gap="xsmall", key="filters"):
        chosen = {
            name: url.select(
                name.title(),
                name,
                options,
                placeholder="All",
                # A run may carry a tag that no case in the registry has any longer.
                accept_new_options=name == "tag",
            )
            for name, options in selects.items()
        }
        days = url.days("Dates")
    since, until = day_span(days[0], days[-1]) if days else (None, None)
    return Filters.model_validate(
        {**chosen, "since": since, "until": until if len(days) == 2 else None}
    )


def carried() -> dict[str, str | None]:
    """The filters as query parameters, for a link that keeps them."""
    return {name: url.read(name) for name in NAMES}


def clear_button(keep: str = "view") -> None:
    if st.button("Clear filters", icon=":material/filter_alt_off:"):
        url.write(**{name: None for name in st.query_params if name != keep})
        st.rerun()  # The whole page, even from inside a fragment.
