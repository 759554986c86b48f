"""What the map shows of each cell."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from functools import lru_cache

import numpy as np
from sqlalchemy import Connection

from office.outbreak.features import LEAD_DAYS, MEMORY_DAYS
from office.outbreak.forecast import Forecaster, chances_after
from office.outbreak.grid import Cell, Site, load_grid
from office.outbreak.reports import DISEASE_NUMBERS, DISEASES, Reports, load_reports
from office.outbreak.scan import DAYS_NEEDED, Cluster
from office.outbreak.weather import MEASURES, as_days, weather_by_cell
from rules.labels import Label
from rules.outlook import WEEK_DAYS, Flag, prospect, weather_of_week
from rules.schema import Pack

# One report more or less is no trend.
_TREND_FROM = 2
# Each of a week's days is judged with the week of rain before it.
_WEATHER_DAYS = 2 * WEEK_DAYS


@dataclass(frozen=True)
class Tile:
    cell: Cell
    sites: list[Site]
    reports: int
    before: int
    weather: Flag
    in_cluster: bool
    chance: float | None

    @property
    def trend(self) -> int:
        return (self.reports >= self.before + _TREND_FROM) - (self.reports <= self.before - _TREND_FROM)

    @property
    def places(self) -> list[str]:
        return sorted({site.place for site in self.sites})


def recent_reports(connection: Connection, last: date) -> Reports:
    return load_reports(connection, load_grid(connection), last, DAYS_NEEDED)


def most_pressing(reports: Reports, clusters: Sequence[Cluster]) -> Label:
    return clusters[0].disease if clusters else DISEASES[int(reports.seen[-WEEK_DAYS:].sum((0, 1)).argmax())]


def tiles_of(
    connection: Connection,
    reports: Reports,
    disease: Label,
    clusters: Sequence[Cluster],
    forecaster: Forecaster | None,
    pack: Pack,
    today: date,
) -> list[Tile]:
    """For the 7 days up to the last of `reports`. Today's weather is not in yet, so that ends yesterday."""
    grid, seen = reports.grid, reports.seen[:, :, DISEASE_NUMBERS[disease]]
    week, before = seen[-WEEK_DAYS:].sum(0), seen[-2 * WEEK_DAYS : -WEEK_DAYS].sum(0)
    last = min(reports.last, today - timedelta(1))
    weather = weather_by_cell(
        connection, grid, last, LEAD_DAYS + MEMORY_DAYS if forecaster else _WEATHER_DAYS
    )
    chances = chances_after(forecaster, reports.up_to(last, MEMORY_DAYS), weather) if forecaster else {}
    clustered = {cell for cluster in clusters if cluster.disease == disease for cell in cluster.cells}
    tiles = []
    for column, cell in enumerate(grid.cells):
        members, sites = grid.near(cell), grid.sites_near(cell)
        if week[members].any() or any(site.revoked is None for site in sites):
            counts = int(week[members].sum()), int(before[members].sum())
            flag = _flag(pack, disease, weather[-_WEATHER_DAYS:, column].tobytes(), last)
            tiles.append(Tile(cell, sites, *counts, flag, cell in clustered, chances.get(cell)))
    return tiles


@lru_cache(maxsize=8192)
def _flag(pack: Pack, disease: Label, one_cell: bytes, last: date) -> Flag:
    """The map's slowest step, so it is cached by the readings, which change about once a day."""
    days = as_days(np.frombuffer(one_cell).reshape(-1, len(MEASURES)), last)
    outlook = prospect(pack, disease, weather_of_week(days, last)) if days else None
    return outlook.flag if outlook else "unknown"
