"""Points gpiozero at the GPIO chip behind the 40-pin header."""

import importlib
import os
import threading
from contextlib import suppress
from pathlib import Path
from types import ModuleType

import gpiozero

CHIPS = Path("/dev")
# A Pi 5, a Pi 4, and the earlier boards.
LABELS = ("pinctrl-rp1", "pinctrl-bcm2711", "pinctrl-bcm2835")

_lock = threading.Lock()


def find_header() -> None:
    """Call before taking a pin. gpiozero tries only chip 0 or 4, but some kernels make a Pi 5's chip 15."""
    with _lock:
        if gpiozero.Device.pin_factory is None and os.environ.get("GPIOZERO_PIN_FACTORY") == "lgpio":
            # With no such chip this stays None, and gpiozero makes its own guess or raises its own error.
            gpiozero.Device.pin_factory = _open_header(importlib.import_module("lgpio"))


def _open_header(lgpio: ModuleType) -> object | None:
    for path in sorted(CHIPS.glob("gpiochip[0-9]*")):
        chip = int(path.name.removeprefix("gpiochip"))
        with suppress(lgpio.error):
            handle = lgpio.gpiochip_open(chip)
            *_, label = lgpio.gpio_get_chip_info(handle)
            if label in LABELS:
                return _factory(chip, handle)
            lgpio.gpiochip_close(handle)
    return None


def _factory(chip: int, handle: int) -> object:
    from gpiozero.pins.lgpio import LGPIOFactory, LGPIOPin
    from gpiozero.pins.local import LocalPiFactory

    class HeaderFactory(LGPIOFactory):
        def __init__(self) -> None:
            # Not LGPIOFactory's own, which up to gpiozero 2.0.1 ignores the chip that it is given.
            LocalPiFactory.__init__(self)
            self._chip, self._handle, self.pin_class = chip, handle, LGPIOPin

    return HeaderFactory()
