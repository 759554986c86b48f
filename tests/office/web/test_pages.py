import time

from bs4 import BeautifulSoup

from device.clock import DAY
from office.demo import simulate
from office.weeks import WEEK_S, week_of
from rules.weather import Weather
from tests.office.helpers import NAME, a_result, put_box, put_case

MARKUP = '<img src=x onerror="alert(1)">'


def read(client, path, **query):
    answer = client.get(path, params=query or None)
    assert answer.status_code == 200, path
    return BeautifulSoup(answer.text, "html.parser")


def rows(element):
    return [[" ".join(cell.text.split()) for cell in row.select("th, td")] for row in element.select("tr")]


def test_every_page_shows_in_both_languages_empty_and_full(office, officer):
    for filled in (False, True):
        if filled:
            simulate(office, case_count=200)
        for lang in ("bn", "en"):
            for path in ("/", "/cases", "/review", "/boxes", "/learn"):
                page = read(officer, path, lang=lang)
                assert page.html["lang"] == lang
                assert bool(page.select(".simulated")) == filled
                assert all(tag["src"].startswith("/") for tag in page.select("[src]"))


def test_the_overview_counts_by_week_disease_and_place(office, officer):
    now = int(time.time())
    tarash, ullapara = put_box(office), put_box(office, "Kiosk 2", "Ullapara")
    for box_id, label, taken_at in [
        *[(tarash, "blast", now)] * 3,
        (tarash, "blast", now - 5 * WEEK_S),
        (tarash, "blast", None),
        (ullapara, "hispa", now - WEEK_S),
        (ullapara, "healthy", now),
    ]:
        put_case(office, box_id, a_result(label), taken_at=taken_at)
    page = read(officer, "/")
    assert [figure.text for figure in page.select(".figures b")] == ["…", "0", "0", "6", "1"]
    assert [bar.text.split(" · ")[1] for bar in page.select("#by-week rect")] == [
        *["Disease or pest: 1"] * 2,
        "Disease or pest: 3",
        "Healthy: 1",
    ]
    assert page.select_one("#by-disease h3").text.lower().endswith("blast 4")
    assert [row[:3] for row in rows(page.select_one("#by-place"))[1:]] == [
        ["Tarash", "3", "·"],
        ["Ullapara", "·", "1"],
    ]
    assert len(rows(read(officer, page.select_one("#by-place td a")["href"]))) == 1 + 3
    assert read(officer, "/", place="Ullapara").select(".figures b")[3].text == "2"


def test_the_list_filters_and_pages_without_gaps(office, officer):
    box_id, now = put_box(office), int(time.time())
    for number in range(55):
        put_case(
            office, box_id, ticket=str(1000 + number), taken_at=now - number // 2 * DAY if number else None
        )
    first = read(officer, "/cases")
    second = read(officer, first.select_one("[rel=next]")["href"])
    tickets = [row[0] for row in rows(first)[1:] + rows(second)[1:]]
    assert sorted(tickets) == [str(1000 + number) for number in range(55)]
    assert (tickets[0], tickets[-1]) == ("1001", "1000")
    assert rows(read(officer, "/cases", ticket=" #১০০৭ ", week="", outcome=""))[1][0] == "1007"
    three_weeks = {"week": week_of(now), "weeks": 3}
    listed = rows(read(officer, "/cases", **three_weeks))[1:]
    assert rows(read(officer, "/cases", week="", weeks=3))[1:] == listed
    from_1021 = [row[0] for row in listed].index("1021")
    assert rows(read(officer, "/cases", after=22, **three_weeks))[1:] == listed[from_1021 + 1 :]
    assert rows(read(officer, "/cases", week=0))[1][:2] == ["1000", "Undated"]
    assert rows(read(officer, "/cases", week=week_of(now) + 1)) == []
    assert rows(read(officer, "/cases", outcome="hispa")) == []


def test_a_case_shows_its_photo_weather_and_rules(office, officer):
    result = a_result(weather=Weather(temp_c=26, humidity_pct=92, rain_7d_mm=80))
    page = read(officer, f"/cases/{put_case(office, put_box(office), result, photos=2)}")
    assert [officer.get(photo["src"]).content[:2] for photo in page.select(".photos img")] == [
        b"\xff\xd8"
    ] * 2
    assert "92%" in page.select_one("#weather").text
    assert rows(page.select_one("#rules"))[0][::2] == ["BL-1", "+35"]
    assert page.select("#finding li")


def test_boxes_in_trouble_come_first(office, officer):
    now = int(time.time())
    put_box(office, "a", seen_at=now, disk_used=0.5, faults=[])
    put_box(office, "b", seen_at=now - 4 * DAY)
    put_box(office, "c", seen_at=now, disk_used=0.95, faults=["no camera"])
    put_box(office, "d", added_at=now - 4 * DAY)
    put_box(office, "e", added_at=1, revoked_at=2)
    put_box(office, "f")
    assert [(row[0], row[2]) for row in rows(read(officer, "/boxes"))[1:]] == [
        ("c", "Faulty Full no camera"),
        ("b", "Silent"),
        ("d", "Silent"),
        ("a", "Well"),
        ("f", "New"),
        ("e", "Revoked"),
    ]


def test_text_from_boxes_and_officers_stays_text(office, officer):
    box_id = put_box(office, MARKUP, MARKUP, faults=[MARKUP], model=MARKUP)
    result = a_result(model=MARKUP, pack=MARKUP, answers={MARKUP: True}, probabilities={MARKUP: 1})
    case_id = put_case(office, box_id, result, ticket=MARKUP)
    officer.post(f"/cases/{case_id}", data={"csrf": officer.csrf, "verdict": "blast", "reply": MARKUP})
    for path in ("/", "/cases", f"/cases/{case_id}", "/boxes"):
        page = read(officer, path, place=MARKUP)
        assert MARKUP in page.text
        assert not page.select("[onerror]")


def test_a_bad_address_gets_a_page_that_names_the_value(officer):
    for name, value in [
        ("week", "9" * 20),
        ("box", "x"),
        ("place", "\0"),
        ("outcome", "rust"),
        ("after", "-1"),
    ]:
        answer = officer.get("/cases", params={name: value})
        assert (answer.status_code, f"“{name}”" in answer.text) == (422, True)
    assert {
        officer.get(path).status_code for path in ("/cases/7", "/nothing", f"/photos/{'0' * 64}.jpg")
    } == {404}


def test_a_verdict_does_not_silently_replace_one_given_meanwhile(office, officer):
    case_id = put_case(office, put_box(office), photos=1)

    def send(**form):
        return officer.post(f"/cases/{case_id}", data={"csrf": officer.csrf, "seen": 0, **form})

    assert [send(verdict="hispa").status_code for _ in range(2)] == [303, 303]
    late = send(verdict="tungro", reply="Pull the plants")
    page = BeautifulSoup(late.text, "html.parser")
    assert (late.status_code, page.textarea.text) == (409, "Pull the plants")
    assert "hispa" in page.select_one("#given").text.lower()
    assert send(verdict="tungro", seen=page.select_one("[name=seen]")["value"]).status_code == 303
    assert f"{NAME} said: Tungro" in read(officer, f"/cases/{case_id}").text


def test_a_refused_verdict_keeps_the_reply(office, officer):
    case_id = put_case(office, put_box(office))
    for verdict, reply in [("", "কাল আসব"), ("blast", "ক" * 501)]:
        answer = officer.post(
            f"/cases/{case_id}", data={"csrf": officer.csrf, "verdict": verdict, "reply": reply}
        )
        assert (answer.status_code, reply in answer.text) == (422, True)


def test_the_download_follows_the_filters(office, officer):
    box_id = put_box(office)
    put_case(office, box_id, a_result("blast"))
    put_case(office, box_id, a_result("hispa"))
    address = read(officer, "/cases", outcome="hispa").select_one("[href^='/cases.csv']")["href"]
    _header, only = officer.get(address).text.splitlines()
    assert '"hispa"' in only
