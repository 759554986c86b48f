"""What has yet to reach the office."""

import sqlite3
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from device.journal import cases, photos
from device.journal.database import Database
from device.journal.record import Photo, Record
from device.weather.day import Day


@dataclass(frozen=True)
class DaySummary:
    seq: int
    day: Day


class Outbox:
    """Cases and days share one sequence. A change takes a new number; marking the old one does nothing."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def records(self, limit: int, after: int = 0) -> list[Record]:
        clause = "sent = 0 AND seq > ? ORDER BY seq LIMIT ?"
        return self._database.read(lambda db: cases.select(db, clause, after, limit))

    def days(self, limit: int, after: int = 0) -> list[DaySummary]:
        query = "SELECT seq, day FROM days WHERE sent = 0 AND seq > ? ORDER BY seq LIMIT ?"
        rows = self._database.read(lambda db: db.execute(query, [after, limit]).fetchall())
        return [DaySummary(seq, Day.model_validate_json(day)) for seq, day in rows]

    def photos(self, limit: int) -> list[Photo]:
        clause = "photos.sent = 0 ORDER BY doubtful DESC, photos.ticket, number LIMIT ?"
        return self._database.read(lambda db: photos.select(db, clause, limit))

    def unsent_photo_count(self) -> int:
        query = "SELECT count(*) FROM photos WHERE sent = 0"
        return self._database.read(lambda db: int(db.execute(query).fetchone()[0]))

    def mark_sent(self, seqs: Iterable[int]) -> None:
        rows = [(seq,) for seq in seqs]
        self._update(
            rows, *(f"UPDATE {table} SET sent = 1 WHERE sent = 0 AND seq = ?" for table in ("cases", "days"))
        )

    def mark_photos_sent(self, sent: Iterable[Photo]) -> None:
        rows = [(photo.ticket, photo.number) for photo in sent]
        self._update(rows, "UPDATE photos SET sent = 1 WHERE ticket = ? AND number = ?")

    def take_back(self, after_seq: int = 0) -> None:
        """The office has lost all that came after `after_seq`, as when it is restored from a backup."""
        self._update(
            [(after_seq,)],
            "UPDATE photos SET sent = 0"
            " WHERE ticket IN (SELECT ticket FROM cases WHERE sent IN (0, 1) AND seq > ?)",
            *(f"UPDATE {table} SET sent = 0 WHERE sent = 1 AND seq > ?" for table in ("cases", "days")),
        )

    def take_back_photos(self, keys: Iterable[tuple[str, int]] | None = None) -> None:
        """Send these photos again, each named by record id and number; with no keys, all of them."""
        if keys is None:
            self._update([()], "UPDATE photos SET sent = 0 WHERE sent = 1")
        else:
            ticket = "(SELECT ticket FROM cases WHERE id = ?)"
            self._update(list(keys), f"UPDATE photos SET sent = 0 WHERE ticket = {ticket} AND number = ?")

    def _update(self, rows: Sequence[Sequence[int | str]], *statements: str) -> None:
        def update(db: sqlite3.Connection) -> None:
            for statement in statements:
                db.executemany(statement, rows)

        self._database.write(update)
