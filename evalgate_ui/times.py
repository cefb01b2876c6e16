"""Times are stored in UTC and shown in the zone of the viewer's browser."""

from collections.abc import Iterable
from datetime import UTC, date, datetime, time, timedelta, timezone, tzinfo
from typing import NamedTuple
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


class Stamp(NamedTuple):
    """A moment in the viewer's zone, to the minute or to the second."""

    moment: datetime
    seconds: bool = False

    @property
    def day(self) -> str:
        return f"{self.moment.day} {self.moment:%b}"

    @property
    def clock(self) -> str:
        return self.moment.time().isoformat("seconds" if self.seconds else "minutes")

    def __str__(self) -> str:
        return f"{self.day} {self.moment.year}, {self.clock} {self.moment.tzname()}"


def stamps(moments: Iterable[datetime]) -> list[Stamp]:
    """To the minute, unless two of them would then read alike."""
    zone = viewer_zone()
    shown = [moment.astimezone(zone) for moment in moments]
    minutes = {moment.replace(second=0, microsecond=0) for moment in shown}
    return [Stamp(moment, seconds=len(minutes) < len(shown)) for moment in shown]


def format_time(moment: datetime) -> str:
    """`2 Jan 2027, 14:05 CET`."""
    return str(Stamp(local(moment)))


def day_span(first: date, last: date) -> tuple[datetime, datetime]:
    """From the viewer's midnight before `first` up to, and not including, the one after `last`."""
    zone = viewer_zone()
    return (
        datetime.combine(first, time.min, zone),
        datetime.combine(last + timedelta(days=1), time.min, zone),
    )
