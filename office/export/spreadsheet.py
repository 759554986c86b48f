"""Cases as CSV that a spreadsheet opens without running or rewriting anybody's text."""

import csv
import io
import json
from collections.abc import Iterable, Iterator
from typing import Any

from sqlalchemy import Row

from device.clock import local
from device.journal.export import as_text
from office.home import Office
from office.search import Search, find_cases
from office.weeks import UNDATED, first_day

BATCH = 2000
WEATHER = (
    "temp_c",
    "temp_min_c",
    "temp_max_c",
    "humidity_pct",
    "rain_7d_mm",
    "rain_at_least_mm",
    "rain_answer",
)
FROM_RESULT = ("confidence", "rests_on", "stage", "model", "pack")
HEADER = (
    *("case", "box", "place", "latitude", "longitude", "ticket", "taken", "received", "week", "outcome"),
    *("status", "label", *FROM_RESULT, *WEATHER, "photos", "verdict", "reply", "officer", "reviewed"),
)
# Without it Excel reads Bangla as Latin-1.
BYTE_ORDER_MARK = "\ufeff"


def csv_chunks(office: Office, search: Search) -> Iterator[str]:
    """A batch at a time, so that a slow download holds neither memory nor a connection."""
    yield BYTE_ORDER_MARK + _lines([HEADER])
    last = None
    while True:
        with office.read() as connection:
            batch = find_cases(connection, search, after=last, limit=BATCH)
        if not batch:
            return
        yield _lines(_cells(case) for case in batch)
        last = batch[-1]


def _lines(rows: Iterable[Iterable[object]]) -> str:
    lines = io.StringIO()
    csv.writer(lines, quoting=csv.QUOTE_NONNUMERIC).writerows(rows)
    return lines.getvalue()


def _cells(row: Row[Any]) -> list[object]:
    case = row._asdict()
    result = {"rests_on": "photo", **json.loads(case["result"])}
    weather = result.get("weather", {})
    return [
        *(case["id"], as_text(case["box"]), as_text(case["place"]), case["latitude"], case["longitude"]),
        *(as_text(case["ticket"]), _time(case["taken_at"]), _time(case["received_at"])),
        None if case["week"] == UNDATED else first_day(case["week"]).isoformat(),
        *(case["outcome"], case["status"], case["label"]),
        *(as_text(cell) if isinstance(cell, str) else cell for cell in map(result.get, FROM_RESULT)),
        *map(weather.get, WEATHER),
        *(case["photo_count"], case["verdict"], as_text(case["reply"]), as_text(case["reviewed_by"])),
        _time(case["reviewed_at"]),
    ]


def _time(moment: int | None) -> str | None:
    return None if moment is None else local(moment).replace(tzinfo=None).isoformat(" ")
