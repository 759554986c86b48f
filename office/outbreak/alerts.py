"""Alerts that officers send to boxes. A box collects its own at every sync."""

import unicodedata
from collections.abc import Collection, Sequence
from typing import Any

from sqlalchemy import Connection, Row, func, insert, select, update

from device.clock import DAY
from device.outlook.alerts import Alert
from office.db.schema import alert_boxes, alerts, boxes
from rules.labels import Label

# Long enough for a box that syncs by a weekly memory stick.
LIFE_DAYS = 14


def one_line(typed: str) -> str:
    """Bangla's joiners stay; control characters go."""
    plain = "".join(" " if unicodedata.category(letter) == "Cc" else letter for letter in typed)
    return " ".join(unicodedata.normalize("NFC", plain).split())


def send_alert(
    connection: Connection, box_ids: Collection[int], label: Label, text: str, officer: str, now: int
) -> bool:
    """False if none of the boxes is in service. The same alert sent twice is stored once."""
    wanted = select(boxes.c.id).where(boxes.c.id.in_(box_ids), boxes.c.revoked_at.is_(None))
    if not (recipients := set(connection.scalars(wanted))):
        return False
    if not all(_has_just_had(connection, box, label, text, now) for box in recipients):
        row = {
            "label": label,
            "text": text,
            "officer": officer,
            "sent_at": now,
            "until": now + LIFE_DAYS * DAY,
        }
        alert_id = connection.scalar(insert(alerts).values(row).returning(alerts.c.id))
        connection.execute(insert(alert_boxes), [{"alert_id": alert_id, "box_id": box} for box in recipients])
    return True


def _has_just_had(connection: Connection, box_id: int, label: Label, text: str, now: int) -> bool:
    """An alert that another has since replaced does not count: sending it again must bring it back."""
    return any(
        (alert.label, alert.text) == (label, text) and alert.sent_at > now - DAY
        for alert in alerts_for(connection, box_id, now)
    )


def withdraw_alert(connection: Connection, alert_id: int, now: int) -> None:
    connection.execute(update(alerts).where(alerts.c.id == alert_id, alerts.c.until > now).values(until=now))


def alerts_for(connection: Connection, box_id: int, now: float) -> list[Alert]:
    """The newest for each disease, newest first."""
    query = select(alerts).join(alert_boxes).where(alert_boxes.c.box_id == box_id, alerts.c.until > int(now))
    newest: dict[str, Alert] = {}
    for row in connection.execute(query.order_by(alerts.c.id.desc())):
        newest.setdefault(
            row.label, Alert(label=row.label, text=row.text, sent_at=row.sent_at, until=row.until)
        )
    return list(newest.values())


def alerts_in_force(connection: Connection, now: int) -> Sequence[Row[Any]]:
    """Each with its number of `boxes`, how many have `synced` since, and one `place` of its `places`."""
    synced = func.count().filter(boxes.c.seen_at >= alerts.c.sent_at)
    places = (func.min(boxes.c.place).label("place"), func.count(boxes.c.place.distinct()).label("places"))
    figures = (func.count().label("boxes"), synced.label("synced"), *places)
    query = select(alerts, *figures).select_from(alerts.join(alert_boxes).join(boxes))
    return connection.execute(
        query.where(alerts.c.until > now).group_by(*alerts.c).order_by(alerts.c.id.desc())
    ).all()
