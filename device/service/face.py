"""How a view reaches a person: by the display, the LED, the buzzer and the speaker, whichever work."""

import time
from collections.abc import Callable

from device.diagnosis import Advisor
from device.hardware.board import Board
from device.screen.display import render
from device.screen.speech import spoken, spoken_mark
from device.screen.views import Idle, ShuttingDown, Size, Trouble, Verdict, View, Working
from rules.pack import Pack
from rules.text import Lang

# An SPI panel cannot say that it lost power, so it is set up afresh for a visitor after this long.
RESET_DISPLAY_S = 600


class Face:
    def __init__(self, board: Board, advisor: Callable[[], Advisor], lang: Lang) -> None:
        self._board, self._advisor, self._lang = board, advisor, lang
        self._view: View | None = None
        self._words = ""
        self._reset_at = time.monotonic()

    def size(self) -> Size:
        return self._board.display.use(lambda display: display.size) or (320, 240)

    def show(self, view: View) -> None:
        before, self._view = self._view, view
        pack = self._advisor().pack
        self._draw(view, pack, waking=isinstance(before, Idle) and not isinstance(view, Idle))
        fault = isinstance(view, Trouble) or (isinstance(view, Idle) and bool(view.faults))
        self._board.led.use(
            lambda led: led.show(working=isinstance(view, Working | ShuttingDown), fault=fault)
        )
        if isinstance(view, Verdict | Trouble | ShuttingDown):
            self.beep(2 if isinstance(view, Verdict) and view.result.status != "retake" else 3)
        if self._board.speaker.fitted:
            self._speak(view, pack)

    def beep(self, times: int) -> None:
        self._board.buzzer.use(lambda buzzer: buzzer.beep(times))

    def is_speaking(self) -> bool:
        speaker = self._board.speaker
        return bool(self._words and not speaker.fault and speaker.use(lambda driver: driver.is_speaking()))

    def _draw(self, view: View, pack: Pack, waking: bool) -> None:
        display = self._board.display
        if waking and time.monotonic() - self._reset_at > RESET_DISPLAY_S:
            self._reset_at = time.monotonic()
            display.close()
        if display.fitted:
            # Drawn even when unchanged, which repairs whatever the console wrote over it.
            image = render(view, self.size(), pack, self._lang)
            display.use(lambda driver: driver.show(image))

    def _speak(self, view: View, pack: Pack) -> None:
        before, self._words = self._words, spoken(view, pack, self._lang)
        if self._words != before:
            words = self._words
        elif not (words := spoken_mark(view, self._lang)):  # The same question: only the mark has moved.
            return
        # Silence would succeed on a broken speaker, and so hide its fault.
        if words or not self._board.speaker.fault:
            self._board.speaker.use(lambda speaker: speaker.say(words))
