"""The one-button exchange, from the idle screen to the ticket. It knows no clock, pin or pixel."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import count

from PIL import Image

from device.diagnosis import Advisor
from device.hardware.camera import Camera
from device.hardware.part import Part
from device.journal import Journal, Record
from device.kiosk.codes import slip_code
from device.outlook.notice import Notice
from device.screen.pages import advice_pages
from device.screen.views import (
    Aim,
    Idle,
    Size,
    Ticket,
    Trouble,
    Verdict,
    Working,
)
from device.service import TEXTS
from device.service.asker import Asker
from device.service.case import Case
from device.service.replies import choose_reply, read_reply, unread
from device.service.steps import Script, Step, WalkedAwayError, read
from rules.weather import Weather

IDLE_REFRESH_S = 15
MOST_NOTICES = 3
PREVIEW_S = 0.05
PREVIEW_FRAMES = 400
TICKET_S = 60
TROUBLE_S = 15


@dataclass(frozen=True)
class Exchange:
    advisor: Callable[[], Advisor]
    journal: Journal
    weather: Callable[[], Weather]
    faults: Callable[[], list[str]]
    camera: Part[Camera]
    size: Callable[[], Size]
    asker: Asker
    burst: int
    tickets_need_codes: bool
    notices: Callable[[], list[Notice]] = list

    def run(self) -> Script[None]:
        while True:
            yield from self._idle()
            with suppress(WalkedAwayError):
                if record := (yield from choose_reply(self.journal, self.asker)):
                    yield from read_reply(record, self.journal, self.advisor().pack, self.size(), self.asker)
                else:
                    yield from self._new_case()

    def _idle(self) -> Script[None]:
        for turn in count():
            # The screen has room for one fault, so they take turns.
            faults = self.faults()
            first = turn % len(faults) if faults else 0
            tickets = [str(record.ticket) for record in unread(self.journal)]
            view = Idle(self.weather(), self.journal.unsent_count(), faults[first:] + faults[:first], tickets)
            screens = [view]
            if notices := self._pressing_notices():
                notice = notices[turn % len(notices)]
                cards = dict.fromkeys([notice, replace(notice, message="")])  # The message, then the signs.
                screens = [replace(view, notice=notice)]
                screens += [replace(view, notice=card, notice_in_full=True) for card in cards]
            for screen in screens:
                if (yield Step(screen, IDLE_REFRESH_S)):
                    return

    def _pressing_notices(self) -> list[Notice]:
        """Every alert and warning. Watches are common, so they only fill the places that are left."""
        notices = self.notices()
        return notices[: max(MOST_NOTICES, sum(notice.kind != "watch" for notice in notices))]

    def _new_case(self) -> Script[None]:
        case = Case(self.advisor(), self.journal, self.weather(), self.asker.lang, source="camera")
        with suppress(WalkedAwayError):
            if (yield from self._add_leaf(case)):
                yield from self._advise(case)
        if not self.camera.fault:
            self.camera.use(lambda camera: camera.rest())
        if case.good_leaves:
            yield Step(self._ticket(case.record), TICKET_S)

    def _ticket(self, record: Record | None) -> Ticket:
        if record is None:
            return Ticket(None)
        return Ticket(str(record.ticket), slip_code(record) if self.tickets_need_codes else "")

    def _advise(self, case: Case) -> Script[None]:
        """More leaves are offered first when the box is unsure, and otherwise after the advice."""
        while True:
            unsure = case.result.status == "unsure"
            if unsure and (yield from self._offer_another_leaf(case)):
                continue
            yield from self.asker.about(case)
            yield from read(*advice_pages(case.result, self.size(), case.advisor.pack))
            if unsure or not (yield from self._offer_another_leaf(case)):
                return

    def _offer_another_leaf(self, case: Case) -> Script[bool]:
        wanted = case.room > 0 and (yield from self.asker.about_another_leaf(case))
        return wanted and (yield from self._add_leaf(case))

    def _add_leaf(self, case: Case) -> Script[bool]:
        while case.room and (burst := (yield from self._photograph(case.good_leaves + 1))):
            spoilt = case.add_burst(burst)
            del burst  # Megabytes that would otherwise be held for as long as the farmer reads.
            yield from read(Verdict(spoilt or case.result))
            if not spoilt:
                return True
            yield from read(*advice_pages(spoilt, self.size(), case.advisor.pack))
        return False

    def _photograph(self, leaf: int) -> Script[list[Image.Image] | None]:
        yield Step(Working(), 0)
        for _ in range(PREVIEW_FRAMES):
            if (preview := self.camera.use(lambda camera: camera.preview())) is None:
                break
            if (yield Step(Aim(preview, leaf), PREVIEW_S)):
                yield Step(Working(), 0)
                if burst := self.camera.use(lambda camera: camera.burst(self.burst)):
                    return burst
                break
        else:
            return None
        yield Step(Trouble(TEXTS["no_photo"].say(self.asker.lang)), TROUBLE_S)
        return None
