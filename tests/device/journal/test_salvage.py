import random
import shutil

import pytest

from device.clock import HOUR
from device.journal import Journal, Reply, salvage
from device.weather.station import Station
from tests.clock import SimulatedClock
from tests.journals import BLAST, NO_MARGIN, UNSURE
from tests.models import leaf_photo

PAGE = 4096
LEAF = leaf_photo(size=(64, 48))


@pytest.fixture(scope="module")
def sound(tmp_path_factory):
    home, clock = tmp_path_factory.mktemp("sound"), SimulatedClock(boot="first")
    with Journal(home, NO_MARGIN, clock) as journal:
        station = Station(journal)
        for number in range(60):
            record = journal.save(UNSURE, [LEAF])
            if number % 2:
                journal.outbox.mark_sent([journal.revise(record.ticket, BLAST).seq])
                journal.add_reply(record.id, Reply(text="ঠিক আছে"))
            clock.advance(HOUR)
            station.record_tip(1)
            station.record_sample(20 + number % 9, 70 + number % 7)
        records = list(journal.records())
    (home / "journal.reserve").unlink()
    return home, records, clock


def damaged(sound, folder, spoil, **options):
    shutil.copytree(sound[0], folder)
    content = bytearray((folder / "journal.db").read_bytes())
    spoil(content)
    (folder / "journal.db").write_bytes(content)
    return Journal(folder, NO_MARGIN, sound[2], **options)


def wipe_header(content):
    content[:PAGE] = bytes(PAGE)


def essence(records):
    return [(record.id, record.ticket, record.revision, record.result) for record in records]


def test_a_file_that_sqlite_cannot_open_gives_up_every_case(sound, dhan_home):
    pings = []
    with damaged(sound, dhan_home, wipe_header, keep_alive=lambda: pings.append(1)) as journal:
        wreck = journal.database.path.read_bytes()
        new = journal.save(BLAST, [LEAF])
        assert essence(journal.records()) == essence([*sound[1], new])
        assert journal.unsent_count() == 61
        assert all(journal.read_photo(journal.photos(record.ticket)[0]) for record in sound[1])
        assert (dhan_home / "damaged/1/journal.db").read_bytes() == wreck
        assert [fault.key for fault in journal.faults()] == ["salvaged"]
        assert "60 cases" in journal.check()[0].detail
        assert journal.faults() == []
    assert pings


def test_damage_to_one_case_keeps_the_others_marks_replies_and_weather(sound, dhan_home):
    def spoil(content):
        at = content.index(sound[1][31].packed()) + 200
        content[at] ^= 1

    with damaged(sound, dhan_home, spoil) as journal:
        old_id = journal.id
        assert [fault.key for fault in journal.check()] == ["salvaged"]
        assert journal.id != old_id
        for record in sound[1][:31] + sound[1][32:]:
            assert journal.find(record.ticket).model_copy(update={"seq": record.seq}) == record
        assert Station(journal).current().rain_at_least_mm == 60


@pytest.mark.parametrize("seed", range(40))
def test_any_damage_costs_at_most_the_cases_that_lay_under_it(sound, dhan_home, seed):
    rng, intact = random.Random(seed), []

    def spoil(content):
        if seed % 8 == 0:
            del content[rng.randrange(len(content)) :]
        for _ in range(rng.choice([1, 3, 8])):
            size = rng.choice([8, 512, PAGE])
            at = rng.randrange(min(len(content), rng.choice([25 * PAGE, 10**9]))) // size * size
            content[at : at + size] = rng.choice([bytes(size), rng.randbytes(size)])
        intact.extend(record for record in sound[1] if record.packed() in content)

    with damaged(sound, dhan_home, spoil) as journal:
        Station(journal).current()
        new = journal.save(BLAST, [LEAF])
        assert {fault.key for fault in journal.check()} <= {"salvaged"}
        found = essence(journal.records())
        assert [case for case in essence([*intact, new]) if case not in found] == []
        assert new.ticket > sound[1][-1].ticket


@pytest.mark.parametrize("emptied", [True, False])
def test_an_emptied_or_missing_file_is_reported_and_no_ticket_comes_twice(sound, dhan_home, emptied):
    with damaged(sound, dhan_home, bytearray.clear) as journal:
        if not emptied:
            journal.database.path.unlink()
        assert journal.save(BLAST).ticket > sound[1][-1].ticket
        assert [fault.key for fault in journal.faults()] == ["salvaged"]


def test_a_program_with_the_old_file_open_moves_to_the_new(sound, dhan_home):
    def spoil(content):
        content[content.index(sound[1][0].packed()) + 200] ^= 1

    with damaged(sound, dhan_home, spoil) as service, Journal(dhan_home, NO_MARGIN) as doctor:
        saved = [service.save(BLAST)]
        doctor.check()
        saved += [doctor.save(BLAST), service.save(BLAST)]
    with Journal(dhan_home, NO_MARGIN) as journal:
        assert essence(reversed(journal.recent(3))) == essence(saved)
        assert journal.check() == []


def test_a_power_cut_in_the_middle_of_the_swap_loses_nothing(sound, dhan_home, monkeypatch):
    def cut(path):
        path.rename(path.with_name("set aside"))
        raise SystemExit

    with damaged(sound, dhan_home, wipe_header) as journal, monkeypatch.context() as patch:
        patch.setattr(salvage, "_swap", cut)
        with pytest.raises(SystemExit):
            journal.recent()
    with Journal(dhan_home, NO_MARGIN) as journal:
        assert essence(journal.records()) == essence(sound[1])
