"""Times are stored in UTC and shown in the zone of the viewer's browser."""

from datetime import UTC, date, datetime, time, timedelta, timezone, tzinfo
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

import streamlit as st


def viewer_zone() -> tzinfo:
    try:
        return ZoneInfo(st.context.timezone or "")
    except (ZoneInfoNotFoundError, ValueError, OSError):
        minutes_behind = st.context.timezone_offset
        return timezone(-timedelta(minutes=minutes_behind)) if minutes_behind else UTC


def local(moment: datetime) -> datetime:
    return moment.astimezone(viewer_zone())


def format_time(moment: datetime) -> str:
    """`2 Jan 2027, 14:05 CET`."""
    moment = local(moment)
    return f"{moment.day} {moment:%b %Y, %H:%M %Z}"


def day_span(first: date, last: date) -> tuple[datetime, datetime]:
    """From the viewer's midnight before `first` up to, and not including, the one after `last`."""
    zone = viewer_zone()
    return (
        datetime.combine(first, time.min, zone),
        datetime.combine(last + timedelta(days=1), time.min, zone),
    )
