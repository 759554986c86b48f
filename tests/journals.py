"""Journals on a simulated clock, and cases to put in them. A conftest imports the fixtures."""

import pytest

from device.journal import Journal, JournalSettings
from device.result import Result, explain
from rules.pack import load_pack
from rules.weather import Weather
from tests.clock import SimulatedClock

NO_MARGIN = JournalSettings(keep_free_mb=0)
WET = Weather(temp_c=26, humidity_pct=92, rain_7d_mm=80)
BLAST = explain(
    Result(status="diagnosed", label="blast", confidence=0.93, weather=WET, model="m1"), load_pack(), "bn"
)
UNSURE = explain(Result(status="unsure", shortlist=["blast", "brown_spot", "hispa"]), load_pack(), "bn")


@pytest.fixture
def clock():
    return SimulatedClock()


@pytest.fixture
def journal(dhan_home, clock):
    with Journal(dhan_home, NO_MARGIN, clock) as journal:
        yield journal
