"""Boxes, cases and a logged-in officer, for the office's tests and benchmarks."""

import io
import re
import threading
import time
import uuid
from contextlib import contextmanager

import requests
from sqlalchemy import insert

from device.result import Result
from office.cases import attach_photo, result_columns
from office.db.schema import boxes, cases
from office.officers import add_officer
from office.sync.releases import newest
from office.web.server import Server
from tests.models import leaf_photo

NAME, PASSWORD = "rahima", "three ripe mangoes"


def a_result(label="blast", share=0.9, **changes):
    runner_up = "tungro" if label != "tungro" else "blast"
    verdict = (
        {"status": "diagnosed", "label": label}
        if share >= 0.7
        else {"status": "unsure", "shortlist": [label]}
    )
    probabilities = {label: share, runner_up: round(1 - share, 4)}
    return Result(**{**verdict, "confidence": share, "probabilities": probabilities, **changes})


def put_box(office, name="Kiosk 1", place="Tarash", **columns):
    row = {"name": name, "place": place, "added_at": int(time.time()), **columns}
    with office.write() as connection:
        return connection.scalar(insert(boxes).values(row).returning(boxes.c.id))


def put_case(office, box_id, result=None, photos=0, **columns):
    now = int(time.time())
    row = {
        "box_id": box_id,
        "record_id": uuid.uuid4().hex,
        "ticket": "1001",
        "taken_at": now,
        "received_at": now,
    }
    with office.write() as connection:
        row |= result_columns(result or a_result()) | columns
        case_id = connection.scalar(insert(cases).values(row).returning(cases.c.id))
        for number in range(photos):
            jpeg = io.BytesIO()
            leaf_photo(case_id * 10 + number, (160, 120)).save(jpeg, "JPEG")
            attach_photo(connection, case_id, office.photos.put(jpeg.getvalue()))
    return case_id


def published(office, kind):
    latest = newest(office, kind)
    return latest.release if latest else None


@contextmanager
def serving(office, tls=False):
    """The address of a real server on loopback."""
    server = Server(office, "127.0.0.1", 0, tls)
    thread = threading.Thread(target=server.run)
    thread.start()
    try:
        yield server.url
    finally:
        server.stop()
        thread.join()


def csrf_of(response):
    return re.search(r'name="csrf" value="(\w+)"', response.text)[1]


def logged_in_session(office, url):
    add_officer(office, NAME, PASSWORD)
    session = requests.Session()
    session.trust_env = False
    form = {"name": NAME, "password": PASSWORD, "csrf": csrf_of(session.get(f"{url}/login"))}
    session.post(f"{url}/login", form).raise_for_status()
    return session


def log_in_browser(page, url, name=NAME, password=PASSWORD):
    page.goto(url)
    page.fill("[name=name]", name)
    page.fill("[name=password]", password)
    page.press("[name=password]", "Enter")
    page.wait_for_selector("[action='/logout']")
