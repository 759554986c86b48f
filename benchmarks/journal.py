"""Time the journal and the station when empty and after ten seasons, and count a day's writes.

Times are the processor's: the wait for the card is the card's own, and is left out.

python -m benchmarks.journal
"""

import math
import shutil
import sqlite3
import statistics
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from device.clock import DAY
from device.journal import Journal, boots, cases, photos, schema
from device.journal.record import Case
from device.weather.station import Station
from tests.clock import SimulatedClock
from tests.journals import BLAST, NO_MARGIN
from tests.models import leaf_photo

# Ten seasons of 120 days at 20 cases a day, none of them sent, with a restart every night.
DAYS, CASES_A_DAY = 1200, 20
LEAF = leaf_photo(size=(640, 480))


def add_history(journal: Journal, clock: SimulatedClock, days: int) -> None:
    def add_day(db: sqlite3.Connection) -> None:
        boot = boots.note(db, clock.now())
        samples = [(boot, second, 20 + second % 7, 70 + second % 11) for second in range(0, DAY, 300)]
        db.executemany("INSERT INTO samples VALUES (?, ?, ?, ?)", samples)
        db.executemany("INSERT INTO tips VALUES (?, ?, 0.28)", [(boot, 600 * tip) for tip in range(25)])
        db.execute("INSERT INTO watches VALUES (?, 0, ?)", [boot, DAY])
        for _ in range(CASES_A_DAY):
            ticket = schema.take_next(db, "ticket")
            cases.store(db, Case(id=f"{ticket:032x}", ticket=ticket, result=BLAST, **vars(clock.now())))
            photos.enter(db, ticket, 0, (50_000, "0" * 64), doubtful=False, sent=False)

    for _ in range(days):
        journal.database.write(add_day)
        clock.reboot(DAY)


def live_a_day(station: Station, clock: SimulatedClock, rain_minutes: int) -> int:
    """The bytes that a day of readings hands to the kernel for writing."""

    def written() -> int:
        return int(Path("/proc/self/io").read_text().split()[3])

    before = written()
    for minute in range(24 * 60):
        clock.advance(60)
        if minute < rain_minutes:
            station.record_tip(0.28)
        station.gauge_listening()
        station.record_sample(25 + 5 * math.sin(minute / 229), 80 - 9 * math.sin(minute / 229))
    return written() - before


def milliseconds(work: Callable[[], object]) -> float:
    times = []
    for _ in range(60):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return 1000 * statistics.median(times)


def measure(home: Path, days: int) -> None:
    clock = SimulatedClock()
    journal = Journal(home, NO_MARGIN, clock)
    add_history(journal, clock, days)
    station = Station(journal)

    def start() -> None:
        journal.close()
        journal.faults(), journal.unsent_count(), journal.unread_replies()

    steps = {
        "start": start,
        "weather": station.current,
        "save": lambda: journal.save(BLAST, [LEAF]),
        "ticket": lambda: journal.find(journal.recent(1)[0].ticket),
        "next 50 to send": lambda: (journal.outbox.records(50), journal.outbox.photos(50)),
    }
    timings = ", ".join(f"{name} {milliseconds(step):.1f} ms" for name, step in steps.items())
    print(f"{days * CASES_A_DAY} cases, {journal.database.path.stat().st_size / 1e6:.1f} MB: {timings}")
    dry, wet = (live_a_day(station, clock, minutes) / 1e6 for minutes in (0, 6 * 60))
    print(f"  readings write {dry:.1f} MB on a dry day, and {wet:.1f} MB with six hours of rain")
    journal.close()
    with journal.database.path.open("r+b") as file:
        file.write(bytes(4096))
    began = time.process_time()
    print(f"  salvage of {journal.unsent_count()} cases: {time.process_time() - began:.1f} s")
    journal.close()
    shutil.rmtree(home)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        for days in (0, 8, DAYS):
            measure(Path(folder) / "home", days)
