"""A table of which one row is always chosen."""

from typing import Any

import pandas as pd
import streamlit as st

ROW_HEIGHT = 30


def pick_row(table: pd.DataFrame, key: str, visible: int = 10, **look: Any) -> int:
    """Returns the chosen row's index: the first, until a click anywhere in another."""

    def follow_click() -> None:
        if cells := st.session_state[key]["selection"]["cells"]:
            st.session_state[key] = {"selection": {"rows": [cells[0][0]], "cells": []}}

    event = st.dataframe(
        table,
        key=key,
        hide_index=True,
        row_height=ROW_HEIGHT,
        height=ROW_HEIGHT * min(len(table), visible) + 36,
        on_select=follow_click,
        selection_mode=["single-row-required", "single-cell"],
        **look,
    )
    return min(next(iter(event["selection"]["rows"]), 0), len(table) - 1)
