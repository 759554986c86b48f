"""What goes down to a box: the replies and the pieces of updates that it lacks."""

import logging

from sqlalchemy import Connection, select

from device.journal import Reply
from device.sync.messages import CaseReply, Piece, Replies, Wants, digest
from device.sync.release import FILES, SignedRelease
from office.db.schema import REVIEWED, cases
from office.home import Office
from office.sync.releases import Damaged, newest

# A last layer or a rule pack is worth its cost even when the month's budget is spent.
SMALL_FILE_BYTES = 200_000
# Together with `Wants.room`, this keeps a 2G answer short and lets a stick carry everything.
BYTES_A_REPLY = 500
log = logging.getLogger(__name__)


def replies_for(connection: Connection, box_id: int, wants: Wants) -> tuple[Replies | None, bool]:
    """The replies after those that the box holds, and whether more remain.

    If its digest shows that it holds others, as after a correction or a restore, it gets them all again.
    """
    query = select(
        cases.c.record_id, cases.c.reply, cases.c.verdict, cases.c.reviewed_by, cases.c.reviewed_at
    )
    rows = connection.execute(
        query.where(cases.c.box_id == box_id, REVIEWED).order_by(cases.c.reviewed_at, cases.c.id)
    )
    given = [
        CaseReply(case=case, reply=Reply(text=text or "", label=verdict, officer=officer or "", utc=utc))
        for case, text, verdict, officer, utc in rows
    ]
    start = wants.replies if digest(given[: wants.replies]) == wants.replies_digest else 0
    end = min(len(given), start + max(1, wants.room // BYTES_A_REPLY))
    if start >= end:
        return None, False
    return Replies(new=given[start:end], count=end, digest=digest(given[:end])), end < len(given)


def updates_for(office: Office, wants: Wants) -> tuple[list[SignedRelease], list[Piece], bool]:
    """The newer releases, as much of their files as it has room for, and whether more remains."""
    releases, pieces, room, more = [], [], wants.room, False
    for kind in FILES:
        try:
            latest = newest(office, kind, above=max(0, wants.serials.get(kind, 0)))
        except Damaged as damage:  # If it were sent, every box would pay for it and refuse it at each sync.
            log.error("%s", damage)
            continue
        if latest is None:
            continue
        releases.append(latest.signed)
        for name, file in latest.release.files.items():
            offset = wants.bytes_held.get(file.sha256, 0)
            if offset >= file.size or not (wants.large_files or file.size <= SMALL_FILE_BYTES):
                continue
            with (latest.folder / name).open("rb") as source:
                source.seek(offset)
                if content := source.read(room):
                    pieces.append(Piece(sha256=file.sha256, offset=offset, content=content))
            room -= len(content)
            more |= room == 0 and offset + len(content) < file.size
    return releases, pieces, more
