"""`dhan sync` against the served office."""

import fcntl
import random
import shutil
import time
from datetime import date

import pytest
from sqlalchemy import select

from device.journal import Journal
from device.result import Result
from device.service.status import StatusFile
from device.sync.state import SyncState
from device.vision.bundle import Bundle
from device.weather import store
from device.weather.day import Day
from office.backup import back_up, restore
from office.db.schema import boxes, cases, weather_days
from office.home import Office
from office.review import VERDICTS, give_verdict
from office.sync.boxes import add_box
from tests.clock import SimulatedClock
from tests.office.helpers import serving
from tests.office.sync.proxy import FAULTS, proxying
from tests.office.sync.rig import BLAST, UNSURE, Box, field_result, free_port, held


def rows(office, table):
    with office.read() as connection:
        return connection.execute(select(table)).all()


def review(office, record, verdict, text):
    with office.write() as connection:
        case = connection.scalar(select(cases.c.id).where(cases.c.record_id == record.id))
        give_verdict(connection, case, verdict, text, "Rahima")


def test_cases_photos_weather_and_health_go_up_and_replies_come_down(office, tmp_path):
    with serving(office) as url:
        box = Box(tmp_path / "box", office, "কাজীপুর ১", url)
        record = box.save(field_result(random.Random(1)).model_copy(update={"photo": "Karim 01711.jpg"}), 2)
        with box.journal() as journal:
            day = Day(date=date(2026, 8, 1), temp_mean_c=27.5, rain_mm=12)
            journal.database.write(lambda db: store.put_days(db, store.SENSOR, [day]))
            jpegs = {journal.read_photo(photo) for photo in journal.photos(record.ticket)}
        (service := StatusFile(box.home)).publish({"camera": "unplugged"})
        assert "1 cases, 1 days of weather and 2 photos" in box.run("sync")
        review(office, record, "tungro", "আক্রান্ত গাছ দেখে যাব।")
        box.run("sync")
        service.close()

    (case,), (weather,), (seen,) = rows(office, cases), rows(office, weather_days), rows(office, boxes)
    assert (case.record_id, case.ticket, case.taken_at) == (record.id, str(record.ticket), int(record.utc))
    stored = Result.model_validate_json(case.result)
    assert (stored.probabilities, stored.weather) == (record.result.probabilities, record.result.weather)
    assert "Karim" not in case.result
    assert {path.read_bytes() for path in office.photos.folder.rglob("*.jpg")} == jpegs
    assert (weather.date, weather.temp_mean_c, weather.rain_mm) == (day.date, 27.5, 12)
    assert seen.name == "কাজীপুর ১" and "camera" in seen.faults and seen.model and 0 < seen.disk_used < 1
    reply = box.reply_to(record)
    assert (reply.label, reply.text, reply.officer) == ("tungro", "আক্রান্ত গাছ দেখে যাব।", "Rahima")
    assert box.unsent() == (0, 0)


def test_a_reply_comes_once_and_a_correction_replaces_it(sqlite_office, box):
    first, second = box.save(), box.save()
    box.run("sync")
    review(sqlite_office, first, "blast", "one")
    assert "Replies from officers: 1" in box.run("sync")
    assert "Replies" not in box.run("sync")
    review(sqlite_office, first, "hispa", "corrected")
    review(sqlite_office, second, "blast", "two")
    box.run("sync")
    assert [box.reply_to(record).text for record in (first, second)] == ["corrected", "two"]


def test_every_verdict_that_an_officer_can_give_reaches_its_ticket(sqlite_office, box):
    records = {verdict: box.save() for verdict in VERDICTS}
    box.run("sync")
    for verdict, record in records.items():
        review(sqlite_office, record, verdict, verdict)
    box.run("sync")
    assert tuple(box.reply_to(record).text for record in records.values()) == VERDICTS
    assert tuple(box.reply_to(record).label for record in records.values()) == VERDICTS


def test_replies_come_in_pages(sqlite_office, box, monkeypatch):
    monkeypatch.setattr("office.sync.answers.BYTES_A_REPLY", 30_000)
    records = [box.save() for _ in range(5)]
    box.run("sync")
    for record in records:
        review(sqlite_office, record, "blast", record.id)
    box.run("sync")
    assert all(box.reply_to(record).text == record.id for record in records)


def test_a_revised_case_replaces_itself_and_keeps_its_verdict(sqlite_office, box):
    record = box.save(UNSURE)
    box.run("sync")
    review(sqlite_office, record, "tungro", "")
    with box.journal() as journal:
        journal.revise(record.ticket, BLAST)
    box.run("sync")
    assert [(c.revision, c.label, c.verdict) for c in rows(sqlite_office, cases)] == [(2, "blast", "tungro")]


@pytest.mark.parametrize("fault", [*FAULTS, "stale answer"])
def test_each_fault_of_the_network_loses_and_doubles_nothing(
    sqlite_office, url, tmp_path, fault, monkeypatch
):
    monkeypatch.setattr("device.sync.backlog.BATCH", 2)
    monkeypatch.setattr("device.sync.online.BATCH", 2)
    with proxying(url, lambda number: fault if number % 2 else None) as proxy:
        box = Box(tmp_path / "box", sqlite_office, url=proxy.url)
        records = [box.save(photos=1) for _ in range(5)]
        box.run("sync")
    assert held(sqlite_office) == {record.id: 1 for record in records}
    assert box.unsent() == (0, 0)


def test_a_record_costs_under_500_bytes_even_in_a_small_batch(sqlite_office, url, tmp_path):
    rng = random.Random(0)
    with proxying(url) as proxy:
        box = Box(tmp_path / "box", sqlite_office, url=proxy.url)
        for _ in range(10):
            box.save(field_result(rng))
        box.run("sync")
    assert len(held(sqlite_office)) == 10
    assert proxy.bytes / 10 < 500


def test_doubtful_photos_go_first_and_only_photos_wait_for_the_budget(sqlite_office, box):
    sure, doubtful = box.save(BLAST, 1), box.save(UNSURE, 1)
    box.configure("monthly_budget_mb = 0")
    box.run("sync")
    assert held(sqlite_office) == {sure.id: 0, doubtful.id: 0}

    with box.journal() as journal:
        spent, size = SyncState.load(journal).month_bytes, journal.photos(doubtful.ticket)[0].size
    budget = spent + 4500 + size + 1500
    box.configure(f"monthly_budget_mb = {budget / 10**6}")
    box.run("sync")
    assert held(sqlite_office) == {sure.id: 0, doubtful.id: 1}

    with box.journal() as journal:
        state = SyncState.load(journal)
        assert state.month_bytes <= budget
        state.model_copy(update={"month": "2026-01"}).save(journal)
    box.run("sync")
    assert held(sqlite_office) == {sure.id: 1, doubtful.id: 1}


def test_a_box_with_no_time_gets_it_before_its_records_go(sqlite_office, box, monkeypatch):
    clock = SimulatedClock(utc=0, trusted=False)
    monkeypatch.setattr("device.journal.journal.SystemClock", lambda: clock)
    assert box.save().utc is None
    clock.advance(3600)
    assert "received 1 cases" in box.run("sync")
    assert rows(sqlite_office, cases)[0].taken_at == pytest.approx(time.time() - 3600, abs=120)


def test_a_case_from_the_future_is_undated(sqlite_office, box):
    with Journal(box.home, clock=SimulatedClock(utc=time.time() + 400 * 86_400)) as journal:
        journal.save(BLAST)
    box.run("sync")
    assert rows(sqlite_office, cases)[0].taken_at is None


def test_a_reimaged_box_goes_on_with_the_same_code(sqlite_office, box):
    old = box.save()
    box.run("sync")
    review(sqlite_office, old, "blast", "for the old card's ticket")
    shutil.rmtree(box.home)
    box.run("enrol", box.code)
    new = box.save()
    box.run("sync")
    assert held(sqlite_office).keys() == {old.id, new.id}
    assert box.reply_to(new) is None


def test_a_box_put_back_to_an_old_copy_of_its_card_loses_and_doubles_nothing(sqlite_office, box, tmp_path):
    records = [box.save(photos=1)]
    box.run("sync")
    records.append(box.save(photos=1))
    shutil.copytree(box.home, tmp_path / "image")
    records.append(box.save(photos=1))
    box.run("sync")
    shutil.rmtree(box.home)
    shutil.copytree(tmp_path / "image", box.home)
    records.append(box.save(photos=1))
    box.run("sync")
    assert held(sqlite_office) == {record.id: 1 for record in records}


def test_a_box_that_moves_under_a_new_name_leaves_no_photo_behind(sqlite_office, box, url):
    old = box.save(photos=1)
    box.configure("monthly_budget_mb = 0")
    box.run("sync")
    code = add_box(sqlite_office, "moved", url)
    assert "Sync first" in box.run("enrol", code, status=1)
    box.configure()
    box.run("sync")
    box.run("enrol", code)
    new = box.save()
    assert "received 1 cases, 0 days of weather and 0 photos" in box.run("sync")
    assert held(sqlite_office) == {old.id: 1, new.id: 0}


def test_a_box_given_to_another_office_sends_it_everything(sqlite_office, box, tmp_path):
    record = box.save(photos=1)
    box.run("sync")
    with Office.open(tmp_path / "other") as other, serving(other) as url:
        Box(box.home, other, url=url).run("sync")
        assert held(other) == {record.id: 1}


def test_a_restored_office_gets_back_just_what_it_lost(office, tmp_path):
    with serving(office) as url:
        box = Box(tmp_path / "box", office, url=url)
        records = [box.save(photos=1)]
        box.run("sync")
        records.append(box.save(photos=1))
        box.configure("monthly_budget_mb = 0")
        box.run("sync")
        back_up(office, tmp_path / "backup.zip")
        box.configure()
        records.append(box.save(photos=1))
        newer_box = Box(tmp_path / "newer", office, "added after the backup", url)
        records.append(newer_box.save(photos=1))
        box.run("sync")
        newer_box.run("sync")
    folder = tmp_path / "restored" / "office"
    database = f"sqlite:///{folder}/office.sqlite3"
    restore(tmp_path / "backup.zip", Office.open(folder, database))
    with Office.open(folder, database) as restored, serving(restored) as url:
        for moved in (box, newer_box):
            moved.run("enrol", moved.code, "--url", url)
        assert len(held(restored)) == 2
        assert "received 1 cases, 0 days of weather and 2 photos" in box.run("sync")
        newer_box.run("sync")
        assert held(restored) == {record.id: 1 for record in records}


def test_a_restored_office_does_not_undo_a_correction(sqlite_office, box, tmp_path):
    record = box.save()
    box.run("sync")
    review(sqlite_office, record, "blast", "a slip")
    back_up(sqlite_office, tmp_path / "backup.zip")
    review(sqlite_office, record, "healthy", "corrected")
    box.run("sync")
    restore(tmp_path / "backup.zip", Office.open(tmp_path / "restored"))
    with Office.open(tmp_path / "restored") as restored, serving(restored) as url:
        box.run("enrol", box.code, "--url", url)
        assert "Replies" not in box.run("sync")
    assert box.reply_to(record).text == "corrected"


def test_the_timer_backs_off_from_an_office_that_costs_data_and_gives_nothing(sqlite_office, url, tmp_path):
    broken = True
    with proxying(url, lambda _: "drop request" if broken else None) as proxy:
        box = Box(tmp_path / "box", sqlite_office, url=proxy.url)
        box.configure("attempts = 1")
        box.save()
        for status in (1, 0, 1, 0, 0, 1):
            box.run("sync", "--timer", status=status)
        assert len(proxy.requests) == 3
        with box.inside(), box.journal() as journal:
            assert "failed" in SyncState.load(journal).last_error
        broken = False
        box.run("sync")
        box.save()
        box.run("sync", "--timer")
    assert len(held(sqlite_office)) == 2


def test_no_network_costs_nothing_and_skips_no_run(sqlite_office, tmp_path):
    box = Box(tmp_path / "box", sqlite_office, url=f"http://127.0.0.1:{free_port()}")
    box.save()
    for _ in range(2):
        assert "cannot reach the office" in box.run("sync", "--timer", status=1)
    with box.inside(), box.journal() as journal:
        assert (SyncState.load(journal).month_bytes, journal.unsent_count()) == (0, 1)


def test_a_press_is_saved_while_a_sync_waits_for_the_network(sqlite_office, url, tmp_path):
    pressed = []
    with proxying(
        url, lambda number: None if number else lambda: pressed.append(box.save(photos=1))
    ) as proxy:
        box = Box(tmp_path / "box", sqlite_office, url=proxy.url)
        box.run("sync")
        box.run("sync")
    assert held(sqlite_office) == {pressed[0].id: 1}


def test_a_box_without_an_office_says_so_but_not_to_the_timer(tmp_path, usb_box):
    new = Box(tmp_path / "new")
    assert "dhan enrol" in new.run("sync", status=1)
    assert "--to FILE" in usb_box.run("sync", status=1)
    assert new.run("sync", "--timer") == usb_box.run("sync", "--timer") == ""


def test_two_syncs_do_not_run_at_once(box):
    with (box.home / "sync.lock").open("a") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        assert "another sync" in box.run("sync", status=1)


def test_a_broken_box_still_sends_its_records_and_says_what_is_wrong(
    sqlite_office, box, monkeypatch, tmp_path
):
    monkeypatch.setattr("device.sync.box.active_bundle", lambda: Bundle.load(tmp_path))
    StatusFile(box.home).close()
    box.save()
    box.run("sync")
    assert len(held(sqlite_office)) == 1
    assert {"model", "service"} <= set(rows(sqlite_office, boxes)[0].faults)
