"""What a box has yet to send, cut into the contents of uploads."""

from collections.abc import Iterator

from device.journal import Journal, Record
from device.journal.record import Photo
from device.sync.messages import Case, CasePhoto, WeatherDay

# About 25 KB, a few seconds of 2G.
BATCH = 200


def next_records(journal: Journal, after_seq: int = 0) -> tuple[list[Case], list[WeatherDay]]:
    """The oldest unsent cases and days, with no gap in their shared sequence."""
    records, days = journal.outbox.records(BATCH, after_seq), journal.outbox.days(BATCH, after_seq)
    seqs = sorted([record.seq for record in records] + [day.seq for day in days])[:BATCH]
    return (
        [_case(record) for record in records if record.seq <= seqs[-1]],
        [WeatherDay(seq=day.seq, day=day.day) for day in days if day.seq <= seqs[-1]],
    )


def unsent_photos(journal: Journal, through_seq: int = 0) -> Iterator[CasePhoto]:
    """Doubtful cases first. A photo waits until its case is sent, or is among those up to `through_seq`."""
    for photo in _waiting_photos(journal):
        record = journal.by_id(photo.record_id)
        due = record and (record.sent or record.seq <= through_seq)
        if due and (jpeg := journal.read_photo(photo)) is not None:
            yield CasePhoto(case=photo.record_id, number=photo.number, jpeg=jpeg)


def _waiting_photos(journal: Journal) -> Iterator[Photo]:
    """Read in growing pages, since seasons of photos may be waiting for a budget that covers a few."""
    seen: set[Photo] = set()
    while fresh := [photo for photo in journal.outbox.photos(2 * len(seen) + 8) if photo not in seen]:
        seen.update(fresh)
        yield from fresh


def _case(record: Record) -> Case:
    return Case(
        id=record.id,
        seq=record.seq,
        revision=record.revision,
        ticket=record.ticket,
        utc=None if record.utc is None else int(record.utc),
        result=record.result,
    )
