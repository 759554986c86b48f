"""The office's half of an exchange, whatever carries it."""

import time

from device.config import load_config
from device.sync.envelope import Credential, Identity
from device.sync.messages import Answer, Upload, digest
from office.home import Office
from office.outbreak.alerts import alerts_for
from office.sync.answers import replies_for, updates_for
from office.sync.boxes import admit
from office.sync.feeds import FeedCache
from office.sync.ingest import ingest, last_receipts
from office.sync.keys import Keys


class Receiver:
    def __init__(self, office: Office) -> None:
        self._office, self._keys = office, Keys.of(office)
        self.feeds = FeedCache(office.folder / "feeds", load_config().weather)

    def open(self, sealed: bytes) -> tuple[Credential, Upload]:
        """Touches no database, so that a stranger costs the office little."""
        credential = self._keys.credential(Identity.claimed_by(sealed))
        return credential, credential.open(Upload, sealed)

    def answer(self, credential: Credential, upload: Upload) -> Answer:
        with self._office.write() as connection:
            box_id = admit(connection, credential.identity)
            outcome = ingest(self._office, connection, box_id, upload, int(time.time()))
            receipts = last_receipts(connection, box_id) if outcome == "gap" else []
        answer = Answer(upload=upload.id, utc=time.time(), outcome=outcome, receipts=receipts)
        if (wants := upload.wants) is None:
            return answer
        with self._office.read() as connection:
            replies, more_replies = replies_for(connection, box_id, wants)
            alerts = alerts_for(connection, box_id, answer.utc)
        releases, pieces, more_pieces = updates_for(self._office, wants)
        feeds = self.feeds.cached(wants.district)
        return answer.model_copy(
            update={
                "replies": replies,
                "releases": releases,
                "pieces": pieces,
                "feeds": [] if digest(feeds) == wants.feeds_digest else feeds,
                "alerts": None if digest(alerts) == wants.alerts_digest else alerts,
                "more": more_replies or more_pieces,
            }
        )
