import pytest

from device.journal import Journal
from device.sync.backlog import unsent_photos
from tests.journals import BLAST, NO_MARGIN
from tests.models import leaf_photo


@pytest.mark.parametrize("acknowledged", [False, True], ids=["to a stick", "online"])
def test_every_waiting_photo_is_offered_once_and_in_order(tmp_path, acknowledged):
    with Journal(tmp_path, NO_MARGIN) as journal:
        records = [journal.save(BLAST, [leaf_photo(seed, (64, 48))]) for seed in range(40)]
        offered = []
        for photo in unsent_photos(journal, records[-1].seq):
            offered.append(photo.case)
            if acknowledged:
                journal.outbox.mark_photos_sent(journal.photos(journal.by_id(photo.case).ticket))
    assert offered == [record.id for record in records]
