"""Adding, revoking and recognising boxes."""

import time
import unicodedata
from typing import Any

from sqlalchemy import Connection, Row, select, update

from device.sync.enrolment import Enrolment, office_url
from device.sync.envelope import Identity
from device.sync.errors import SyncError
from office.db.engine import upsert
from office.db.schema import boxes
from office.home import Office
from office.outbreak.position import Position
from office.sync.keys import Keys
from office.sync.tls import fingerprint

MAX_NAME_LENGTH = 60


class Revoked(SyncError):
    pass


def add_box(
    office: Office, name: str, url: str | None = None, place: str | None = None, at: Position | None = None
) -> str:
    """The box's enrolment code. A box that is here already keeps its key, unless it was revoked."""
    name, url = tidy(name), office_url(url) if url else None
    changes: dict[str, Any] = {"place": tidy(place)} if place else {}
    changes |= at._asdict() if at else {}
    keys, pin, now = Keys.of(office), fingerprint(office), int(time.time())
    with office.write() as connection:
        box = _hold(connection, Identity(name, now))
        issued = box.key_issued_at if box.revoked_at is None else max(now, box.revoked_at + 1)
        changes |= {"key_issued_at": issued, "revoked_at": None}
        connection.execute(update(boxes).where(boxes.c.id == box.id).values(changes))
    return Enrolment(keys.credential(Identity(name, issued)), keys.signer, pin, url).code


def has_box(office: Office, name: str) -> bool:
    with office.read() as connection:
        return _find(connection, tidy(name)) is not None


def revoke_box(office: Office, name: str) -> None:
    """Refuse the box's key from now on. Its cases stay."""
    with office.write() as connection:
        box = _find(connection, tidy(name))
        if box is None:
            raise SyncError(f"there is no box named {name!r}")
        moment = max(int(time.time()), box.key_issued_at, box.revoked_at or 0)
        connection.execute(update(boxes).where(boxes.c.id == box.id).values(revoked_at=moment))


def admit(connection: Connection, identity: Identity) -> int:
    """The id of a box that has proved its key. Its other uploads wait until the transaction ends.

    A key that the database does not know was issued after the backup from which it was restored.
    """
    box = _hold(connection, identity)
    if identity.issued < box.key_issued_at or identity.issued <= (box.revoked_at or -1):
        raise Revoked(f"{identity.name} has been revoked; get a new code with `dhan-office add-device`")
    if identity.issued > box.key_issued_at:
        newer = {"key_issued_at": identity.issued, "revoked_at": None}
        connection.execute(update(boxes).where(boxes.c.id == box.id).values(newer))
    return int(box.id)


def tidy(typed: str) -> str:
    name = " ".join(unicodedata.normalize("NFC", typed).split())
    # Bangla needs the two joiners, which count as unprintable.
    if not 0 < len(name) <= MAX_NAME_LENGTH or not name.translate({0x200C: None, 0x200D: None}).isprintable():
        raise SyncError(f"a name or place needs 1 to {MAX_NAME_LENGTH} printable characters")
    return name


def _find(connection: Connection, name: str) -> Row[Any] | None:
    return connection.execute(
        select(boxes).where(boxes.c.name == name).with_for_update(key_share=True)
    ).first()


def _hold(connection: Connection, identity: Identity) -> Row[Any]:
    while (box := _find(connection, identity.name)) is None:
        new = {"name": identity.name, "place": identity.name}
        new_key = {"added_at": identity.issued, "key_issued_at": identity.issued}
        connection.execute(upsert(connection, boxes).values(**new, **new_key).on_conflict_do_nothing())
    return box
