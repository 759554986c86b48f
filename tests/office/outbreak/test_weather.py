from datetime import date, timedelta

import numpy as np
from sqlalchemy import insert

from office.db.schema import weather_days
from office.outbreak.grid import load_grid
from office.outbreak.weather import measure, weather_by_cell
from tests.office.helpers import put_box

LAST = date(2026, 8, 31)
DAYS = 300


def put_rain(office, box_id, millimetres):
    row = {"box_id": box_id, "journal": "j", "seq": 0, "rain_coverage": 1}
    rows = [row | {"date": LAST - timedelta(back), "rain_mm": mm} for back, mm in enumerate(millimetres)]
    with office.write() as connection:
        connection.execute(insert(weather_days), rows)


def test_each_place_gets_its_own_days_and_none_of_a_box_added_since(office):
    put_rain(office, put_box(office, "one", "Atrai"), range(DAYS + 5))
    put_rain(office, put_box(office, "two", "Tarash"), [7])
    with office.read() as connection:
        grid = load_grid(connection)
    put_rain(office, put_box(office, "late", "Tarash"), [99] * DAYS)
    with office.read() as connection:
        atrai, tarash = measure(weather_by_cell(connection, grid, LAST, DAYS), "rain_mm").T
        assert len(load_grid(connection).sites) == 3
    assert atrai.tolist() == list(reversed(range(DAYS)))
    assert (tarash[-1], np.isnan(tarash[:-1]).all()) == (7, True)
