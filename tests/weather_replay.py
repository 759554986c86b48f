"""Daily weather played to a station as readings and tips, through outages and clock jumps.

What the station should say is worked out here from true time alone, with none of its code.
"""

import math
import random
from bisect import bisect_right
from collections import Counter

from device.journal import Journal, JournalSettings
from device.weather.station import Station
from tests.clock import SimulatedClock

DAY, WEEK, STEP, TIP_MM = 86400, 7 * 86400, 180, 0.2794


class Replay:
    """`days` are (lowest, highest, humidity, rain). `upsets` is how many outages and jumps come in a day."""

    def __init__(self, home, days, seed, upsets=0.15):
        self.home, self.days, self.rng, self.upsets = home, days, random.Random(seed), upsets
        self.clock = SimulatedClock()
        self.now = self.start = self.clock.utc
        self.boots = []
        self.seen = Counter()
        self.boot(trusted=True)

    def boot(self, trusted):
        self.clock.reboot(trusted=trusted)
        self.clock.utc = self.now
        self.journal = Journal(self.home, JournalSettings(keep_free_mb=0), self.clock)
        self.station = Station(self.journal)
        self.boots.append({"since": self.now, "until": self.now, "dated": trusted, "tips": []})
        self.station.gauge_listening()

    def run(self):
        """Yields what the station says of the week's rain and what it should, as (mm, whether complete)."""
        while self.now - self.start < len(self.days) * DAY:
            self.step()
            if self.rng.random() < self.upsets * STEP / DAY:
                self.upset()
            if self.rng.random() < 4 * STEP / DAY:
                weather = self.station.current()
                complete = weather.rain_7d_mm is not None
                yield (weather.rain_7d_mm or weather.rain_at_least_mm or 0, complete), self.expected()
        self.journal.close()

    def step(self):
        number, second = divmod(int(self.now - self.start), DAY)
        low, high, humidity, rain = self.days[number]
        # Each day's rain falls in six hours, which begin at an hour of its own.
        raining = 0 <= second - number * 7 % 18 * 3600 < 6 * 3600
        tips = int(rain / TIP_MM / 120 + self.rng.random()) if raining else 0
        boot = self.boots[-1]
        for tip in range(tips + 1):
            self.clock.advance(0.5 if tip < tips else STEP - tips / 2)
            if tip < tips:
                self.station.record_tip(TIP_MM)
                boot["tips"].append(self.now + (tip + 1) / 2)
        self.now = boot["until"] = self.now + STEP
        phase = math.sin(2 * math.pi * second / DAY)
        self.station.gauge_listening()
        self.station.record_sample((low + high + (high - low) * phase) / 2, min(100, humidity - 8 * phase))

    def upset(self):
        kind = self.rng.choice(["restart", "outage", "outage", "no time", "jump"])
        if not self.boots[-1]["dated"] and self.rng.random() < 0.7:
            kind, self.boots[-1]["dated"] = "dated by a sync", True
            self.journal.set_time(self.now)
        elif kind == "jump":  # The clock is far out for some hours, and is then put right.
            error = self.rng.choice([-1, 1]) * self.rng.uniform(3600, 60 * DAY)
            self.clock.jump(error)
            for _ in range(min(100, int((self.start + len(self.days) * DAY - self.now) / STEP))):
                self.step()
            self.clock.jump(-error)
        else:
            self.station.flush()
            self.journal.close()
            self.now += STEP * (1 if kind == "restart" else self.rng.randrange(10, 1000))
            self.boot(trusted=kind != "no time")
        self.seen[kind] += 1

    def expected(self):
        known = [boot for boot in self.boots if boot["dated"]] if self.boots[-1]["dated"] else self.boots[-1:]
        start = self.now - WEEK
        tips = sum(len(boot["tips"]) - bisect_right(boot["tips"], start) for boot in known)
        watched = sum(max(0, boot["until"] - max(boot["since"], start)) for boot in known)
        return round(tips * TIP_MM, 2), WEEK - watched <= 900
