"""Which boxes need a visit."""

from dataclasses import dataclass
from typing import Any, Literal

from sqlalchemy import Connection, Row, select

from device.clock import DAY
from office.db.schema import boxes

SILENT_DAYS = 3
FULL = 0.9

Trouble = Literal["silent", "faulty", "full"]


@dataclass(frozen=True)
class BoxHealth:
    box: Row[Any]
    troubles: list[Trouble]


def box_health(connection: Connection, now: float) -> list[BoxHealth]:
    """Every box: those in most trouble first, and revoked ones last."""
    health = [BoxHealth(box, _troubles(box, now)) for box in connection.execute(select(boxes))]
    return sorted(health, key=lambda one: (one.box.revoked_at is not None, -len(one.troubles), one.box.name))


def _troubles(box: Row[Any], now: float) -> list[Trouble]:
    signs: dict[Trouble, bool] = {
        "silent": now - (box.seen_at or box.added_at) > SILENT_DAYS * DAY,
        "faulty": bool(box.faults),
        "full": (box.disk_used or 0) >= FULL,
    }
    return [trouble for trouble, shown in signs.items() if shown and box.revoked_at is None]
