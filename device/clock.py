"""Time on a box whose clock may start wrong and jump.

Seconds since boot never jump, so everything is stamped with them. The date is given only if trusted.
"""

import time
import uuid
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta, timezone
from pathlib import Path
from typing import Protocol

DHAKA = timezone(timedelta(hours=6), "Asia/Dhaka")
HOUR = 3600
DAY = 24 * HOUR
# A clock chip that lost its battery restarts in 1970 or 2000; a garbled one reads anything.
EARLIEST = datetime(2026, 1, 1, tzinfo=UTC).timestamp()
LATEST = datetime(2080, 1, 1, tzinfo=UTC).timestamp()


def plausible(utc: float) -> bool:
    return EARLIEST <= utc < LATEST


def local(utc: float) -> datetime:
    return datetime.fromtimestamp(utc, DHAKA)


def midnight(day: date) -> float:
    """When `day` starts in Dhaka."""
    return datetime(day.year, day.month, day.day, tzinfo=DHAKA).timestamp()


@dataclass(frozen=True)
class Moment:
    boot: str
    uptime: float
    utc: float | None


class Clock(Protocol):
    def now(self) -> Moment: ...


class SystemClock:
    """A PC keeps its own time. A Pi knows it only from the network or from a clock chip."""

    def __init__(self, root: Path = Path("/")) -> None:
        self._root = root
        self._boot = self._read("proc/sys/kernel/random/boot_id") or uuid.uuid4().hex
        self._is_pi = "Raspberry Pi" in self._read("proc/device-tree/model")

    def now(self) -> Moment:
        # Unlike the monotonic clock, this one goes on while a laptop sleeps.
        uptime = time.clock_gettime(getattr(time, "CLOCK_BOOTTIME", time.CLOCK_MONOTONIC))
        utc = self._utc()
        return Moment(self._boot, uptime, utc if utc and plausible(utc) else None)

    def _utc(self) -> float | None:
        if not self._is_pi or (self._root / "run/systemd/timesync/synchronized").exists():
            return time.time()
        # The chip itself is asked, since fake-hwclock may have set the system's time to the last shutdown.
        for chip in sorted(self._root.glob("sys/class/rtc/rtc*")):
            seconds = self._read(chip / "since_epoch")
            if seconds.isdecimal() and plausible(int(seconds)):
                return int(seconds)
        return None

    def _read(self, path: str | Path) -> str:
        try:
            return (self._root / path).read_text(encoding="ascii", errors="replace").strip()
        except OSError:
            return ""
