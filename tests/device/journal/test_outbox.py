import pytest

from device.journal.photos import path_of
from tests.journals import BLAST, UNSURE
from tests.models import leaf_photo

LEAF = leaf_photo(size=(160, 120))


def tickets(things):
    return [thing.ticket for thing in things]


def test_a_case_revised_while_on_its_way_stays_unsent(journal):
    first, second = journal.save(UNSURE), journal.save(UNSURE)
    on_the_way = journal.outbox.records(10)
    revised = journal.revise(first.ticket, BLAST)
    for _ in range(2):
        journal.outbox.mark_sent(record.seq for record in on_the_way)
    assert journal.outbox.records(10) == [revised]
    assert revised.seq > second.seq
    assert journal.unsent_count() == 1


def test_doubtful_photos_go_first(journal):
    by_answers = BLAST.model_copy(update={"rests_on": "answers"})
    sure, unsure, answered = (journal.save(result, [LEAF]).ticket for result in (BLAST, UNSURE, by_answers))
    assert tickets(journal.outbox.photos(9)) == [unsure, answered, sure]
    assert tickets(journal.outbox.photos(1)) == [unsure]


def test_marks_are_taken_back_for_a_restored_office(journal):
    outbox = journal.outbox
    records = [journal.save(BLAST, [LEAF]) for _ in range(4)]
    outbox.mark_sent(record.seq for record in records)
    outbox.mark_photos_sent(outbox.photos(9))
    assert (journal.unsent_count(), outbox.unsent_photo_count()) == (0, 0)
    outbox.take_back(after_seq=records[1].seq)
    assert tickets(outbox.records(9)) == tickets(outbox.photos(9)) == tickets(records[2:])
    assert journal.unsent_count() == 2
    outbox.take_back_photos([(records[0].id, 0)])
    assert outbox.unsent_photo_count() == 3
    outbox.take_back_photos()
    assert outbox.unsent_photo_count() == 4


@pytest.mark.parametrize("content", [b"", b"half a photo", None])
def test_an_empty_changed_or_missing_photo_stalls_no_queue(journal, content):
    spoilt, sound = (journal.save(UNSURE, [LEAF]).ticket for _ in range(2))
    file = path_of(journal.home, spoilt, 0)
    file.unlink() if content is None else file.write_bytes(content)
    assert journal.read_photo(journal.outbox.photos(1)[0]) is None
    assert tickets(journal.outbox.photos(9)) == [sound]
    assert journal.unsent_count() == 2
