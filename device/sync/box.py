"""The box's half of an exchange, whatever carries it: composing uploads and acting on answers."""

import shutil
import uuid
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field

from device.journal import Journal
from device.outlook.alerts import held_alerts, keep_alerts
from device.service import status
from device.sync.active import active_bundle, active_pack
from device.sync.enrolment import Enrolment
from device.sync.errors import SyncError
from device.sync.installed import Installed
from device.sync.ledger import Ledger
from device.sync.messages import (
    Answer,
    Case,
    CasePhoto,
    CaseReply,
    Heartbeat,
    Upload,
    Wants,
    WeatherDay,
    digest,
)
from device.sync.updates import Updates
from device.sync.wire import line
from device.vision.bundle import BundleError
from device.weather.station import Station


@dataclass
class Report:
    cases: int = 0
    days: int = 0
    photos: int = 0
    replies: int = 0
    updates: list[str] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    office_was_restored: bool = False

    def count(self, upload: Upload) -> None:
        self.cases += len(upload.cases)
        self.days += len(upload.days)
        self.photos += len(upload.photos)


class Box:
    def __init__(self, enrolment: Enrolment, journal: Journal, station: Station, pack_name: str) -> None:
        self.enrolment, self.journal, self._station, self._pack_name = enrolment, journal, station, pack_name
        self.ledger = Ledger(journal, enrolment)
        self.report = Report()
        self.updates = Updates(enrolment.signer)

    def compose(
        self,
        after: str | None,
        cases: Sequence[Case] = (),
        days: Sequence[WeatherDay] = (),
        photos: Sequence[CasePhoto] = (),
        wants: Wants | None = None,
    ) -> Upload:
        state = self.ledger.state
        state.uploads += 1
        return Upload(
            id=uuid.uuid4().hex,
            after=after,
            journal=state.journal,
            number=state.uploads,
            cases=list(cases),
            days=list(days),
            photos=list(photos),
            heartbeat=self._heartbeat() if wants else None,
            wants=wants,
        )

    def wants(self, room: int, large_files: bool = True) -> Wants:
        state = self.ledger.state
        return Wants(
            replies=state.replies,
            replies_digest=state.replies_digest,
            district=self._station.settings.district,
            feeds_digest=state.feeds_digest,
            alerts_digest=digest(held_alerts(self.journal)),
            serials=self.updates.serials(),
            bytes_held=self.updates.bytes_held(),
            room=room,
            large_files=large_files,
        )

    def is_news(self, upload: Upload, answer: Answer) -> bool:
        return (upload.number, answer.utc) > self.ledger.state.last_answer

    def apply(self, upload: Upload, answer: Answer) -> None:
        state = self.ledger.state
        if answer.outcome != "gap":
            if self.ledger.acknowledge(upload):
                self.report.count(upload)
        elif upload.after == state.head:
            self.ledger.unwind(answer.receipts)
            self.report.office_was_restored = True
        if replies := answer.replies:
            self.report.replies += sum(map(self._take_reply, replies.new))
            state.replies, state.replies_digest = replies.count, replies.digest
        if answer.alerts is not None:
            keep_alerts(self.journal, answer.alerts)
        if answer.feeds:
            for feed in answer.feeds:
                self._station.accept_feed(feed)
            state.feeds_digest = digest(answer.feeds)
        self._take_updates(answer)
        state.last_answer = (upload.number, answer.utc)
        state.uploads = max(state.uploads, upload.number)
        self.ledger.save()

    def _take_reply(self, new: CaseReply) -> bool:
        """An office restored from a backup offers again a verdict that it had since corrected."""
        record = self.journal.by_id(new.case)
        if record and record.reply and (record.reply.utc or 0) >= (new.reply.utc or 0):
            return False
        return self.journal.add_reply(new.case, new.reply)

    def _take_updates(self, answer: Answer) -> None:
        with self._reporting_failure():
            for release in self.updates.gather(answer.releases, answer.pieces):
                with self._reporting_failure():
                    self.updates.install(release)
                    self.report.updates.append(f"{release.kind} {release.version}")

    @contextmanager
    def _reporting_failure(self) -> Iterator[None]:
        """A bad update holds up nothing else."""
        try:
            yield
        except (SyncError, OSError) as error:
            self.report.problems.append(f"An update was not switched in: {error}")

    def _heartbeat(self) -> Heartbeat:
        pack, disk = active_pack(self._pack_name), shutil.disk_usage(self.journal.home)
        faults = [fault.key for fault in (*self.journal.faults(), *self._station.faults())]
        if (self.journal.home / status.FILE).exists():  # The service has run here, so it should be running.
            parts = status.faults_of_running_box(self.journal.home)
            faults += ["service"] if parts is None else parts
        faults += [f"{kind}_refused" for kind, slot in Installed.load().slots.items() if slot.refusal]
        try:
            model = active_bundle().about.version
        except BundleError:  # A box that cannot diagnose must still send its records, and say so.
            model, faults = "", [*faults, "model"]
        return Heartbeat(
            model=line(model),
            pack=line(pack.title),
            disk_used=round(1 - disk.free / disk.total, 3),
            faults=faults,
        )
