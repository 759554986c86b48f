"""A made-up district, to try the pages and to time them."""

import io
import math
import random
import time
from collections.abc import Iterator
from itertools import islice
from typing import Any

from PIL import Image, ImageDraw
from sqlalchemy import func, insert, select

from device.clock import DAY, local
from device.result import Result
from device.vision.bundle import Thresholds
from device.vision.finding import decide
from office.cases import result_columns
from office.db.schema import boxes, cases, photos, weather_days
from office.home import Office
from office.weeks import WEEK_S
from rules.labels import CLASSES
from rules.stage import STAGES
from rules.text import digits
from rules.weather import Weather

MARK = "SIMULATED"
BATCH = 5000
# How common each of CLASSES is. Blast comes on top of this, more and more as the weeks go by.
COMMONNESS = (14, 6, 20, 3, 5, 3, 4, 8, 4, 22, 3, 3)
# Tungro breaks out in these last days, for the map to find.
CLUSTER_DAYS = 5
WEATHER_DAYS = 28
THRESHOLDS = Thresholds(diagnosed=0.6, not_rice=0.6, set_on="simulated")


def is_simulated(office: Office) -> bool:
    return (office.folder / MARK).exists()


def simulate(office: Office, box_count: int = 18, case_count: int = 2500, weeks: int = 14) -> None:
    """Fill an empty office. The same arguments give the same district, ending now."""
    rng, now = random.Random(1), int(time.time())
    (office.folder / MARK).touch()
    drawing = office.photos.put(_drawing(rng))
    with office.write() as connection:
        connection.execute(insert(boxes), [_box(number, now) for number in range(1, box_count + 1)])
        box_ids = list(connection.scalars(select(boxes.c.id).order_by(boxes.c.id)))
        connection.execute(insert(weather_days), list(_weather(box_ids, now)))
    rows = _cases(rng, box_ids, case_count, range(now - weeks * WEEK_S, now))
    while batch := list(islice(rows, BATCH)):
        with office.write() as connection:
            connection.execute(insert(cases), batch)
    with office.write() as connection:
        with_photo = select(cases.c.id, func.lower(drawing)).where(cases.c.photo_count > 0)
        connection.execute(insert(photos).from_select(["case_id", "digest"], with_photo))


def _box(number: int, now: int) -> dict[str, Any]:
    village = (number + 1) // 2
    spread = 0.05 * math.sqrt(village - 1)
    return {
        "name": f"{MARK}-{number:02}",
        "place": f"নমুনা গ্রাম {digits(str(village), 'bn')}",
        # Two to a village, along a spiral, so that the first boxes are neighbours.
        "latitude": 24.425 + spread * math.sin(2.4 * village),
        "longitude": 89.375 + spread * math.cos(2.4 * village),
        "added_at": now - 120 * DAY,
        "seen_at": now - (9 * DAY if number % 8 == 0 else 600 * (number % 100)),
        "faults": ["camera"] if number % 11 == 0 else [],
        "disk_used": 0.96 if number % 16 == 0 else 0.2 + number % 10 / 20,
        "model": "simulated",
        "pack": "bangladesh",
    }


def _weather(box_ids: list[int], now: int) -> Iterator[dict[str, Any]]:
    for number, box_id in enumerate(box_ids):
        rain = 12 + number / 1000  # No two boxes measure the same, or the map's cache would flatter it.
        day = {"temp_mean_c": 27 + number % 7 / 2, "humidity_mean_pct": 91 - number % 18, "rain_mm": rain}
        for back in range(1, WEATHER_DAYS + 1):
            date = local(now - back * DAY).date()
            yield {"box_id": box_id, "date": date, "journal": MARK, "seq": 0, "rain_coverage": 1, **day}


def _cases(rng: random.Random, box_ids: list[int], count: int, span: range) -> Iterator[dict[str, Any]]:
    usual = [_result(rng, name) for name in rng.choices(CLASSES, COMMONNESS, k=500)]
    blast = [_result(rng, "blast") for _ in range(50)]
    tungro = [_result(rng, "tungro") for _ in range(50)]
    tickets = dict.fromkeys(box_ids, 1000)
    for number in range(count):
        progress = number / count
        moment = span[int(progress * len(span))]
        struck, share = (tungro, 0.6) if span.stop - moment < CLUSTER_DAYS * DAY else (blast, 0.3)
        in_outbreak = rng.random() < share * progress**3
        box_id = rng.choice(box_ids[: len(box_ids) // 4 + 1] if in_outbreak else box_ids)
        tickets[box_id] += 1
        columns = rng.choice(struck if in_outbreak else usual)
        has_photo = columns["status"] == "unsure" or rng.random() < 0.3
        reviewed = has_photo and rng.random() < 0.1
        yield {
            **columns,
            "box_id": box_id,
            "record_id": f"{rng.getrandbits(128):032x}",
            "ticket": str(tickets[box_id]),
            "taken_at": None if rng.random() < 0.005 else moment,
            "received_at": moment,
            "photo_count": int(has_photo),
            "verdict": columns["guess"] if reviewed else None,
            "reply": "" if reviewed else None,
            "reviewed_by": "simulated" if reviewed else None,
            "reviewed_at": moment if reviewed else None,
        }


def _result(rng: random.Random, name: str) -> dict[str, Any]:
    second, third = rng.sample([other for other in CLASSES if other != name], 2)
    share = rng.triangular(0.42, 0.99, 0.9)
    finding = decide({name: share, second: 0.7 * (1 - share), third: 0.3 * (1 - share)}, THRESHOLDS)
    weather = Weather(
        temp_c=round(rng.uniform(21, 32), 1),
        humidity_pct=rng.randint(68, 97),
        rain_7d_mm=rng.choice([None, rng.randint(0, 180)]),
    )
    found = finding.model_dump() | {"leaves": 1}
    return result_columns(Result(**found, weather=weather, stage=rng.choice(STAGES), model="simulated"))


def _drawing(rng: random.Random) -> bytes:
    picture = Image.new("RGB", (448, 336), (214, 208, 196))
    draw = ImageDraw.Draw(picture)
    draw.polygon([(0, 150), (448, 90), (448, 190), (0, 260)], fill=(78, 140, 52))
    for x in range(30, 420, 70):
        y = 205 - x // 7 + rng.randint(-25, 25)
        draw.ellipse((x, y - 7, x + 36, y + 7), fill=(190, 185, 170), outline=(110, 60, 25), width=3)
    draw.text((16, 12), f"{MARK} DRAWING", fill=(150, 20, 20), font_size=28)
    encoded = io.BytesIO()
    picture.save(encoded, "JPEG", quality=85)
    return encoded.getvalue()
