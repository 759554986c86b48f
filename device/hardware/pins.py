"""The button, rain gauge, LED and buzzer, through gpiozero."""

import contextlib
import importlib.util
import math
import os
import tempfile
from collections.abc import Callable

import gpiozero

from device.hardware.header import find_header

# lgpio drops any level that lasts less than this, so it may only filter out electrical noise.
GLITCH_S = 0.002
# Contacts chatter as they open, too: a closing counts only after they have been still this long.
STILL_S = 0.03
BUTTON_LOCKOUT_S = 0.12
# A reed switch can fire several times for one tip. Real tips this close would mean 670 mm an hour.
GAUGE_LOCKOUT_S = 1.5


def prefer_lgpio() -> None:
    """Call before any thread starts. Left alone, gpiozero falls back to drivers that miss edges."""
    if os.environ.setdefault("GPIOZERO_PIN_FACTORY", "lgpio") != "lgpio":
        return
    if importlib.util.find_spec("lgpio"):
        # On import it makes a pipe in the working folder, which under systemd may be read-only.
        folder = os.environ["LG_WD"] = tempfile.mkdtemp(prefix="dhan-lgpio-")
        with contextlib.chdir(folder), contextlib.suppress(ImportError, OSError):
            importlib.import_module("lgpio")


class Switch:
    """A contact between a pin and ground. Calls `on_close` once for each closing, however it bounces.

    It takes raw edges, since gpiozero's Button ignores the next press after one missed release.
    """

    def __init__(self, pin: int, on_close: Callable[[], object], lockout_s: float) -> None:
        self._on_close = on_close
        self._lockout_s = lockout_s
        self._last_edge: float | None = None
        self._last_closing: float | None = None
        find_header()
        self._input = gpiozero.InputDevice(pin, pull_up=True)
        self._input.pin.bounce = GLITCH_S
        self._input.pin.edges = "both"
        self._input.pin.when_changed = self._on_edge

    def is_closed(self) -> bool:
        return bool(self._input.is_active)

    def close(self) -> None:
        self._input.close()

    def _on_edge(self, ticks: float, level: int) -> None:
        still = self._since(self._last_edge, ticks) >= STILL_S
        self._last_edge = ticks
        if not level and still and self._since(self._last_closing, ticks) >= self._lockout_s:
            self._last_closing = ticks
            self._on_close()

    def _since(self, earlier: float | None, ticks: float) -> float:
        # Older kernels stamp edges with the wall clock, which may be set back.
        return math.inf if earlier is None or ticks < earlier else ticks - earlier


class Led:
    """Steady when all is well, quick while working, slow when there is a fault."""

    def __init__(self, pin: int) -> None:
        find_header()
        self._led = gpiozero.LED(pin)
        self._period_s: float | None = None

    def show(self, *, working: bool, fault: bool) -> None:
        period_s = 0.2 if working else 2.0 if fault else 0.0
        if period_s == self._period_s:
            return
        self._period_s = period_s
        if period_s:
            self._led.blink(period_s / 2, period_s / 2)
        else:
            self._led.on()

    def close(self) -> None:
        self._led.close()


class Buzzer:
    """An active buzzer, which makes its own tone."""

    def __init__(self, pin: int) -> None:
        find_header()
        self._buzzer = gpiozero.Buzzer(pin)

    def beep(self, times: int) -> None:
        self._buzzer.beep(0.05, 0.1, n=times)

    def close(self) -> None:
        self._buzzer.close()
