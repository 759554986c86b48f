import re
import time
from datetime import timedelta

import pytest
from bs4 import BeautifulSoup
from sqlalchemy import select

from device.clock import local
from office.db.schema import boxes
from office.demo import simulate
from office.officers import add_officer
from office.outbreak import forecast
from office.outbreak.alerts import alerts_for
from office.outbreak.picture import recent_reports, tiles_of
from office.outbreak.position import parse_position
from office.sync.boxes import revoke_box
from office.sync.releases import publish_pack
from office.weeks import week_of
from rules.pack import load_pack
from tests.browser import browser, page  # noqa: F401
from tests.office.district import District, add_box, add_cases, add_weather, case
from tests.office.helpers import NAME, PASSWORD, log_in_browser, serving
from tests.office.sync.rig import run_office
from tests.office.sync.test_updates import PACK
from tests.weather_days import DRY, MONSOON, days_until

TODAY = local(time.time()).date()
BLIGHT = "bacterial_leaf_blight"
one_database = pytest.mark.parametrize("office", ["sqlite"], indirect=True)


@pytest.fixture
def ids(office):
    """Five boxes with blight in one cell, one two cells east, and one far to the north."""
    ids = [*(add_box(office) for _ in range(5)), add_box(office, 0, 2), add_box(office, 6, 0)]
    add_cases(office, [case(box, TODAY - timedelta(40), None) for box in ids])
    add_cases(office, [case(box, TODAY - timedelta(n), BLIGHT) for box in ids[:5] for n in range(3)])
    add_weather(office, {ids[0]: days_until(TODAY, 15, MONSOON), ids[-1]: days_until(TODAY, 15, DRY)})
    return ids


def soup(response, status=200):
    assert response.status_code == status, response.text
    return BeautifulSoup(response.text, "html.parser")


def tiles(response):
    return [tile.title.text for tile in soup(response).select(".tile")]


def held(office, box_id, days=0):
    with office.read() as connection:
        found = alerts_for(connection, box_id, time.time() + days * 86_400)
    return [(alert.label, alert.text) for alert in found]


def send(officer, to, text="", label=BLIGHT):
    return officer.post(
        f"/map/alerts?box={to[0] if to else ''}",
        data={"csrf": officer.csrf, "label": label, "to": to, "text": text},
    )


def test_the_map_shows_cases_trend_weather_and_clusters_for_a_disease_and_week(officer, ids):
    assert tiles(shown := officer.get("/map")) == [
        "গ্রাম 0-0: reports: 15, against 0 in the 7 days before · Weather: warning · In a cluster",
        "গ্রাম 0-2: reports: 0, against 0 in the 7 days before · Weather risk unknown",
        "গ্রাম 6-0: reports: 0, against 0 in the 7 days before · Weather: not favourable",
    ]
    assert soup(shown).select_one(".clustered .count").text == "15▲"
    assert "15 reports from 5 boxes" in shown.text
    assert "has not been trained" in shown.text
    assert officer.get("/map/count").json() == {"count": 1, "shown": "1"}
    for query in ("disease=hispa", f"disease={BLIGHT}&week={week_of(time.time()) - 2}", "week=1"):
        assert "reports: 0" in tiles(officer.get(f"/map?{query}"))[0]


@one_database
def test_the_map_follows_new_weather_and_a_changed_pack_at_once(officer, office, ids, tmp_path):
    assert "Weather risk unknown" in tiles(officer.get("/map"))[1]
    add_weather(office, {ids[5]: days_until(TODAY - timedelta(3), 12, MONSOON)})
    flags = []
    for days in (1, 7):  # The same name and version, with other contents.
        (tmp_path / "pack.toml").write_text(f"{PACK}[outlook]\nfavourable_days = {days}\n")
        publish_pack(office, tmp_path / "pack.toml")
        flags.append(tiles(officer.get("/map"))[1].rpartition(" · ")[2])
    assert flags == ["Weather: warning", "Weather risk unknown"]


@one_database
def test_an_empty_office_has_a_map_and_a_stranger_has_none(officer):
    assert "No box has been added" in officer.get("/map?week=20000&box=7").text
    assert officer.get("/map?disease=healthy").status_code == 422
    assert officer.post("/map/alerts", data={"label": "blast", "to": 1}).status_code == 403
    officer.cookies.clear()
    assert officer.get("/map").status_code == 303


def test_an_officer_alerts_the_boxes_nearby_and_withdraws_it(sqlite_office, page):  # noqa: F811
    office = sqlite_office
    here, near, far = add_box(office), add_box(office, 2, 2), add_box(office, 3, 0)
    add_officer(office, NAME, PASSWORD)
    with serving(office) as url:
        log_in_browser(page, url)
        page.click("#cluster-count:has-text('০')")
        page.select_option("[name=disease]", "blast")
        page.click(".filters button")
        page.wait_for_url("**/map?disease=blast")
        page.locator(".tile").first.click()
        page.fill("[name=text]", "<b>জমি</b>\nদেখুন")
        page.click("#send button")
        assert page.inner_text("#alerts q") == "<b>জমি</b> দেখুন"
        assert held(office, here) == held(office, near) == [("blast", "<b>জমি</b> দেখুন")]
        assert held(office, far) == held(office, here, days=15) == []
        page.click("#alerts button")
        page.wait_for_selector("#alerts", state="detached")
    assert held(office, here) == []


def test_a_second_click_sends_one_alert_and_a_new_one_replaces_the_old(officer, office, ids):
    for text in ("Drain", "Drain", "Drain\x00 today"):
        assert send(officer, ids[:2], text).status_code == 303
    assert len(soup(officer.get("/map")).select("#alerts form")) == 2
    assert held(office, ids[0]) == [(BLIGHT, "Drain today")]


def test_a_replaced_alert_can_be_sent_again(officer, office, ids):
    for text in ("Drain", "Flood", "Drain"):
        send(officer, ids[:2], text)
    assert held(office, ids[0]) == [(BLIGHT, "Drain")]


@one_database
def test_a_refused_alert_keeps_what_was_typed(officer, office, ids):
    assert soup(send(officer, ids[:1], "ক" * 141), 422).textarea.text == "ক" * 141
    with office.read() as connection:
        name = connection.scalar(select(boxes.c.name).where(boxes.c.id == ids[0]))
    revoke_box(office, name)
    for nobody in ([], [999], ids[:1]):
        assert "at least one box" in soup(send(officer, nobody), 422).select_one("[role=alert]").text
    assert held(office, ids[0]) == []


def test_a_box_gets_its_position_from_the_command_or_the_map(officer, office):
    run_office("add-device", "Placed", "--at", "24.37,88.60")
    run_office("add-device", "Placed")
    run_office("add-device", "Loose")
    assert "in Bangladesh" in run_office("add-device", "Lost", "--at", "88.6,24.4", status=2).output
    assert len(soup(officer.get("/map")).select("#unplaced .tile")) == 1
    refused = officer.post("/map/boxes/2?box=2", data={"csrf": officer.csrf, "position": "by the school"})
    assert soup(refused, 422).select_one("[name=position]")["value"] == "by the school"
    officer.post("/map/boxes/2", data={"csrf": officer.csrf, "position": "২৪.৩৮, ৮৮.৬১"})
    assert [title.partition(":")[0] for title in tiles(officer.get("/map"))] == ["Loose, Placed"]


@pytest.mark.parametrize(
    "typed", ["24.5,88.25", " 24,5; 88,25 ", "(24.5, 88.25)", "24.5° N, 88.25° E", "24.5\t88.25"]
)
def test_a_position_may_be_typed_many_ways(typed):
    assert parse_position(typed) == (24.5, 88.25)


@one_database
def test_the_map_shows_a_forecast_only_while_it_has_earned_it(officer, office):
    district = District(office, 1, TODAY - timedelta(300), side=2)
    district.wet_spells(300)
    trained = forecast.train(office, TODAY)
    forecast.save(office, trained)
    assert "chance of an outbreak" in officer.get("/map").text
    with office.read() as connection:
        drawn = tiles_of(
            connection, recent_reports(connection, TODAY), "blast", [], trained, load_pack(), TODAY
        )
    assert {tile.cell: tile.chance for tile in drawn} == forecast.predict(office, trained, TODAY)
    assert "chance of an outbreak" not in officer.get(f"/map?week={week_of(time.time()) - 1}").text
    forecast.save(office, trained.model_copy(update={"verdict": "loses_to_calendar"}))
    assert "chance of an outbreak" not in (shown := officer.get("/map").text)
    assert re.search(r"does not clearly beat the calendar \(F1 \d\.\d\d against", shown)


@one_database
def test_the_demo_has_a_cluster_and_weather_to_show(officer, office):
    simulate(office, case_count=1200, weeks=8)
    shown = officer.get("/map")
    assert soup(shown).select_one("#clusters b").text == "Tungro"
    assert any("Weather: watch" in title for title in tiles(shown))
