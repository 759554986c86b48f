"""Reports, which are what outbreaks are counted in: one box finding one disease on one day.

However often a plot's leaves are shown in a day, that is one report. An undated case is none.
"""

from dataclasses import dataclass
from datetime import date, timedelta
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import ColumnElement, Connection, Text, and_, cast, func, literal_column, select

from device.clock import DAY, midnight
from office.db.schema import cases
from office.outbreak.grid import Grid
from office.weeks import UNDATED, week_of
from rules.labels import LABELS, Label

DISEASES: tuple[Label, ...] = tuple(label for label in LABELS if label != "healthy")
DISEASE_NUMBERS = {str(label): number for number, label in enumerate(DISEASES)}


@dataclass(frozen=True)
class Reports:
    """`seen` is days by sites by diseases, from `first` on."""

    grid: Grid
    first: date
    seen: NDArray[np.bool_]

    @property
    def last(self) -> date:
        return self.first + timedelta(len(self.seen) - 1)

    def in_use(self) -> NDArray[np.bool_]:
        """Days by sites. A box is in use from its first dated case, not from when it was enrolled."""
        days = np.arange(len(self.seen))[:, None] + self.first.toordinal()
        starts = np.array([(site.first_case or date.max).toordinal() for site in self.grid.sites])
        ends = np.array([(site.revoked or date.max).toordinal() for site in self.grid.sites])
        return np.asarray((starts <= days) & (days <= ends))

    def up_to(self, last: date, days: int) -> "Reports":
        end = (last - self.first).days + 1
        start = max(0, end - days)
        return Reports(self.grid, self.first + timedelta(start), self.seen[start:end])


def load_reports(connection: Connection, grid: Grid, last: date, days: int) -> Reports:
    """An officer's verdict counts in place of the box's answer."""
    first = last - timedelta(days - 1)
    last_box = max(grid.position, default=0)  # Another may have been added since the grid was read.
    # One text for each disease, because fetching a row for each report takes several times as long.
    box_day = cases.c.box_id * days + day_number(cases.c.filed_at, first)
    query = (
        select(cases.c.outcome, func.aggregate_strings(cast(box_day, Text), " "))
        .where(cases.c.outcome.in_(DISEASES), dated_within(first, last), cases.c.box_id <= last_box)
        .group_by(cases.c.outcome)
    )
    seen = np.zeros((days, last_box + 1, len(DISEASES)), bool)
    for outcome, box_days in connection.execute(query):
        box_ids, day_numbers = np.divmod(np.fromstring(box_days, int, sep=" "), days)
        seen[day_numbers, box_ids, DISEASE_NUMBERS[outcome]] = True
    return Reports(grid, first, seen[:, [site.id for site in grid.sites]])


def day_number(moment: ColumnElement[Any], first: date) -> ColumnElement[int]:
    return (moment - int(midnight(first))) // literal_column(str(DAY), moment.type)


def dated_within(first: date, last: date) -> ColumnElement[bool]:
    start, end = int(midnight(first)), int(midnight(last)) + DAY - 1
    weeks = cases.c.week.between(max(UNDATED + 1, week_of(start)), week_of(end))
    return and_(weeks, cases.c.filed_at.between(start, end))
