"""Weeks as the office counts them: numbered from 1970, Sunday to Saturday, in Bangladesh time."""

from datetime import date

from device.clock import DAY, HOUR, local

WEEK_S = 7 * DAY
# Unix time starts on a Thursday, four days into its week.
WEEK_OFFSET_S = 4 * DAY + 6 * HOUR
# The week of a case whose box did not know the time.
UNDATED = 0


def week_of(moment: float) -> int:
    return int(moment + WEEK_OFFSET_S) // WEEK_S


def first_day(week: int) -> date:
    return local(week * WEEK_S - WEEK_OFFSET_S).date()
