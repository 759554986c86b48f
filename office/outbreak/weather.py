"""The weather that the boxes measured, by cell."""

import math
from datetime import date, timedelta

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import Connection, select

from device.weather.day import Day
from office.db.schema import weather_days
from office.outbreak.grid import Grid

MEASURES = tuple(name for name in Day.model_fields if name != "date")
# Days by cells by MEASURES. NaN is unknown.
CellWeather = NDArray[np.float64]
# Holding all the rows at once would set off the garbage collector's slowest pass.
_BATCH = 250


def weather_by_cell(connection: Connection, grid: Grid, last: date, days: int) -> CellWeather:
    """For each day, the fullest row among the cell's own boxes and then its neighbours'."""
    first = last - timedelta(days - 1)
    columns = weather_days.c["box_id", "date", *MEASURES]
    query = select(*columns).where(weather_days.c.date.between(first, last))
    # The spare last site takes any box that was added since the grid was read.
    by_site = np.full((days, len(grid.sites) + 1, len(MEASURES)), np.nan)
    for rows in connection.execute(query).partitions(_BATCH):
        box_ids, dates, *measures = zip(*rows, strict=True)
        sites = [grid.position.get(box_id, -1) for box_id in box_ids]
        by_site[[(day - first).days for day in dates], sites] = np.array(measures, float).T
    rain_is_whole = np.isfinite(measure(by_site, "rain_mm")) & (measure(by_site, "rain_coverage") == 1)
    fullness = np.isfinite(by_site).sum(2) + rain_is_whole
    by_cell = np.empty((days, len(grid.cells), len(MEASURES)))
    for column, cell in enumerate(grid.cells):
        near = np.array(grid.near(cell, 1))
        by_cell[:, column] = by_site[np.arange(days), near[fullness[:, near].argmax(1)]]
    return by_cell


def measure(weather: CellWeather, name: str) -> NDArray[np.float64]:
    return weather[..., MEASURES.index(name)]


def as_days(one_cell: NDArray[np.float64], last: date) -> list[Day]:
    known = (
        {name: value for name, value in zip(MEASURES, row, strict=True) if not math.isnan(value)}
        for row in one_cell[::-1].tolist()
    )
    return [Day(date=last - timedelta(back), **values) for back, values in enumerate(known) if values]
