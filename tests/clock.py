"""A clock for tests and benchmarks."""

import uuid
from dataclasses import dataclass, field
from datetime import datetime

from device.clock import DHAKA, Moment


@dataclass
class SimulatedClock:
    """Moves only when told to."""

    utc: float = datetime(2027, 1, 1, tzinfo=DHAKA).timestamp()
    trusted: bool = True
    uptime: float = 0.0
    boot: str = field(default_factory=lambda: uuid.uuid4().hex)

    def now(self) -> Moment:
        return Moment(self.boot, self.uptime, self.utc if self.trusted else None)

    def advance(self, seconds: float) -> None:
        self.utc += seconds
        self.uptime += seconds

    def jump(self, seconds: float) -> None:
        self.utc += seconds

    def reboot(self, off_seconds: float = 0, trusted: bool = True) -> None:
        self.utc += off_seconds
        self.boot, self.uptime, self.trusted = uuid.uuid4().hex, 0.0, trusted
