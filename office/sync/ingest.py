"""Stores an upload: all of it in one transaction, or none."""

import io
import logging
from collections.abc import Sequence

from PIL import Image
from sqlalchemy import Connection, insert, select, update

from device.clock import DAY, plausible
from device.sync.messages import Case, CasePhoto, Outcome, Upload
from office.cases import attach_photo, result_columns
from office.db.engine import upsert
from office.db.schema import boxes, cases, receipts, weather_days
from office.home import Office

RECEIPTS_AFTER_A_GAP = 20
MAX_PHOTO_SIDE = 6000
_KEPT_BY_A_REVISION = {"box_id", "record_id", "received_at"}
log = logging.getLogger(__name__)


def ingest(office: Office, connection: Connection, box_id: int, upload: Upload, now: int) -> Outcome:
    named = receipts.c.upload_id.in_([upload.id, upload.after])
    held = set(connection.scalars(select(receipts.c.upload_id).where(receipts.c.box_id == box_id, named)))
    if upload.id in held:
        return "repeat"
    if upload.after is not None and upload.after not in held:
        return "gap"
    connection.execute(
        insert(receipts).values(box_id=box_id, upload_id=upload.id, has_contents=upload.has_contents)
    )
    _store_cases(connection, box_id, upload.cases, now)
    _store_days(connection, box_id, upload)
    _store_photos(office, connection, box_id, upload.photos)
    health = upload.heartbeat.model_dump() if upload.heartbeat else {}
    connection.execute(update(boxes).where(boxes.c.id == box_id).values(seen_at=now, **health))
    return "stored"


def last_receipts(connection: Connection, box_id: int) -> list[str]:
    held = select(receipts.c.upload_id).where(receipts.c.box_id == box_id, receipts.c.has_contents)
    return list(connection.scalars(held.order_by(receipts.c.id.desc()).limit(RECEIPTS_AFTER_A_GAP)))


def _store_cases(connection: Connection, box_id: int, sent: Sequence[Case], now: int) -> None:
    newest = {case.id: case for case in sorted(sent, key=lambda case: case.revision)}
    rows = [
        {
            "box_id": box_id,
            "record_id": case.id,
            "revision": case.revision,
            "ticket": str(case.ticket),
            "taken_at": case.utc if _could_be_past(case.utc, now) else None,
            "received_at": now,
            **result_columns(case.result),
        }
        for case in newest.values()
    ]
    if not rows:
        return
    adding = upsert(connection, cases)
    revised = {name: adding.excluded[name] for name in rows[0] if name not in _KEPT_BY_A_REVISION}
    # A case that came from another box, or from this one under an earlier name, is left as it is.
    own_and_older = (cases.c.box_id == adding.excluded.box_id) & (cases.c.revision < adding.excluded.revision)
    connection.execute(
        adding.on_conflict_do_update(index_elements=["record_id"], set_=revised, where=own_and_older), rows
    )


def _could_be_past(utc: int | None, now: int) -> bool:
    """A box can trust a wrong clock. So can the office, which then has no ground to doubt the box."""
    return utc is not None and plausible(utc) and (utc < now + DAY or not plausible(now))


def _store_days(connection: Connection, box_id: int, upload: Upload) -> None:
    rows = {
        sent.day.date: {"box_id": box_id, "journal": upload.journal, "seq": sent.seq, **sent.day.model_dump()}
        for sent in sorted(upload.days, key=lambda sent: sent.seq)
    }
    if not rows:
        return
    adding = upsert(connection, weather_days)
    newer = (weather_days.c.journal != adding.excluded.journal) | (weather_days.c.seq < adding.excluded.seq)
    replaced = {
        column.name: adding.excluded[column.name] for column in weather_days.c if not column.primary_key
    }
    connection.execute(
        adding.on_conflict_do_update(index_elements=["box_id", "date"], set_=replaced, where=newer),
        list(rows.values()),
    )


def _store_photos(office: Office, connection: Connection, box_id: int, photos: Sequence[CasePhoto]) -> None:
    for photo in photos:
        own = select(cases.c.id).where(cases.c.record_id == photo.case, cases.c.box_id == box_id)
        # Refusing the upload would hold up all behind it, since the box has no better copy to send.
        if not _is_whole_jpeg(photo.jpeg):
            log.warning("A damaged or outsize photo of case %s was left out", photo.case)
        elif (case_id := connection.scalar(own)) is not None:
            attach_photo(connection, case_id, office.photos.put(photo.jpeg))


def _is_whole_jpeg(content: bytes) -> bool:
    try:
        with Image.open(io.BytesIO(content), formats=["JPEG"]) as photo:
            if max(photo.size) > MAX_PHOTO_SIDE:
                return False
            photo.draft("L", (1, 1))
            photo.load()
    except (OSError, ValueError, Image.DecompressionBombError):
        return False
    return True
