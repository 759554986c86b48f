"""The office's boxes, in cells of a grid."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from functools import cache, cached_property, lru_cache
from itertools import product
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array
from sqlalchemy import Connection, select

from device.clock import local
from office.db.schema import boxes, cases
from office.weeks import UNDATED

# About 5.5 km from north to south and 5 km across: the size of a union.
CELLS_A_DEGREE = 20


class Cell(NamedTuple):
    """Boxes with no position share a cell with the others of their `place`. It has no neighbours."""

    row: int = 0
    column: int = 0
    place: str = ""


@dataclass(frozen=True)
class Site:
    id: int
    name: str
    place: str
    latitude: float | None
    longitude: float | None
    first_case: date | None
    revoked: date | None

    @cached_property
    def cell(self) -> Cell:
        if self.latitude is None or self.longitude is None:
            return Cell(place=self.place)
        return Cell(math.floor(self.latitude * CELLS_A_DEGREE), math.floor(self.longitude * CELLS_A_DEGREE))


class Grid:
    """Arrays elsewhere follow the order of `sites` and of `cells`."""

    def __init__(self, sites: Sequence[Site]) -> None:
        self.sites = list(sites)
        self.position = {site.id: number for number, site in enumerate(sites)}
        self._members: dict[tuple[int, int, str], list[int]] = {}
        for number, site in enumerate(sites):
            self._members.setdefault(site.cell, []).append(number)
        self.cells = sorted({site.cell for site in sites})
        self.near = cache(self._near)

    def _near(self, cell: Cell, reach: int = 0) -> Sequence[int]:
        """The sites up to `reach` cells away, the cell's own first."""
        row, column, place = cell
        # A plain tuple equals its Cell, and is several times quicker to make.
        around = [(row + up, column + right, place) for up, right in _moves(0 if place else reach)]
        return [number for each in around for number in self._members.get(each, ())]

    def sites_near(self, cell: Cell, reach: int = 0) -> list[Site]:
        return [self.sites[number] for number in self.near(cell, reach)]

    def blocks(self, reach: int) -> csr_array:
        """Cells by sites: 1 where the site is within reach."""
        return self._matrix([self.near(cell, reach) for cell in self.cells])

    @cached_property
    def zones(self) -> csr_array:
        """Zones by sites: every different set of two or more boxes in a square of 1, 3 or 5 cells a side."""
        squares = {tuple(sorted(self.near(cell, reach))) for cell in self.cells for reach in (0, 1, 2)}
        return self._matrix(sorted(square for square in squares if len(square) > 1))

    def _matrix(self, rows: Sequence[Sequence[int]]) -> csr_array:
        columns = np.array([number for row in rows for number in row], int)
        starts = np.cumsum([0, *map(len, rows)])
        return csr_array((np.ones(len(columns), np.float32), columns, starts), (len(rows), len(self.sites)))


@cache
def _moves(reach: int) -> list[tuple[int, int]]:
    steps = range(-reach, reach + 1)
    return sorted(product(steps, steps), key=lambda move: math.hypot(*move))


def load_grid(connection: Connection) -> Grid:
    first_case = (
        select(cases.c.filed_at)
        .where(cases.c.box_id == boxes.c.id, cases.c.week > UNDATED)
        .order_by(cases.c.week, cases.c.filed_at)
        .limit(1)
        .scalar_subquery()
    )
    box = boxes.c
    query = select(box.id, box.name, box.place, box.latitude, box.longitude, first_case, box.revoked_at)
    rows = connection.execute(query.order_by(box.id)).all()
    sites = (
        Site(box_id, name, place, latitude, longitude, _date(first), _date(revoked))
        for box_id, name, place, latitude, longitude, first, revoked in rows
    )
    return _grid_of(tuple(sites))


# Boxes seldom change, and a grid keeps the neighbourhoods that it has worked out.
_grid_of = lru_cache(maxsize=1)(Grid)


def _date(moment: int | None) -> date | None:
    return None if moment is None else local(moment).date()
