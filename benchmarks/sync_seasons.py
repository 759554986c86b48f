"""A whole `dhan sync` of one day's cases over loopback, from a new box and from one with ten seasons.

python -m benchmarks.sync_seasons

The photo budget is spent, so that every photo of those seasons is still waiting.
"""

import random
import statistics
import tempfile
import time
from pathlib import Path

from benchmarks.journal import CASES_A_DAY, DAYS, add_history
from benchmarks.office_pages import scratch_office
from device.journal import Journal
from tests.clock import SimulatedClock
from tests.journals import NO_MARGIN
from tests.office.helpers import serving
from tests.office.sync.rig import Box, field_result


def seconds_to_sync(box: Box) -> float:
    start = time.perf_counter()
    box.run("sync")
    return time.perf_counter() - start


def measure(box: Box, days: int) -> None:
    clock, rng, daily = SimulatedClock(), random.Random(0), []
    box.configure("monthly_budget_mb = 0")
    box.save(photos=1)  # The history's photos have no files, and a real one first keeps them in the queue.
    with Journal(box.home, NO_MARGIN, clock) as journal:
        add_history(journal, clock, days)
    backlog = seconds_to_sync(box)
    for _ in range(7):
        for _ in range(CASES_A_DAY):
            box.save(field_result(rng), photos=1)
        daily.append(seconds_to_sync(box))
    print(
        f"{days * CASES_A_DAY} earlier cases, sent in {backlog:.1f} s; then a day's take "
        f"{1000 * statistics.median(daily):.0f} ms. Cases and photos left: {box.unsent()}"
    )


if __name__ == "__main__":
    with scratch_office("sqlite") as office, serving(office) as url, tempfile.TemporaryDirectory() as folder:
        for days in (0, DAYS):
            measure(Box(Path(folder) / str(days), office, f"box {days}", url), days)
