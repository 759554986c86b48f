"""ILI9341 and ST7789 panels on SPI0, through luma.lcd."""

from contextlib import ExitStack

import gpiozero
from luma.core.interface.serial import spi
from luma.lcd.device import ili9341, st7789
from PIL import Image

from device.hardware.header import find_header
from device.hardware.settings import DisplaySettings, PinSettings

# A whole frame takes 60 ms at this speed, which jumper wires still carry.
BUS_HZ = 32_000_000


class SpiDisplay:
    def __init__(self, settings: DisplaySettings, pins: PinSettings) -> None:
        self._swap_red_blue = settings.swap_red_blue
        find_header()
        with ExitStack() as opened:
            lines = _Lines(opened)
            bus = spi(
                gpio=lines,
                gpio_DC=pins.display_dc,
                gpio_RST=pins.display_reset,
                bus_speed_hz=BUS_HZ,
                reset_hold_time=0.01,
                reset_release_time=0.12,
            )
            opened.callback(bus.cleanup)
            if pins.display_light:
                opened.enter_context(gpiozero.OutputDevice(pins.display_light, initial_value=True))
            controller = ili9341 if settings.kind == "ili9341" else st7789
            self._panel = controller(
                bus, width=settings.width, height=240, rotate=settings.rotate // 90, backlight=lambda _: None
            )
            self._opened = opened.pop_all()
        self.size: tuple[int, int] = self._panel.size

    def show(self, image: Image.Image) -> None:
        self._panel.display(Image.merge("RGB", image.split()[::-1]) if self._swap_red_blue else image)

    def close(self) -> None:
        self._opened.close()
        # luma keeps every panel for an exit hook, which would blank the screen; emptied, it holds no frame.
        vars(self._panel).clear()


class _Lines:
    """The little of RPi.GPIO that luma uses, on gpiozero, since RPi.GPIO does not work on a Pi 5."""

    LOW, HIGH, OUT = 0, 1, "out"

    def __init__(self, opened: ExitStack) -> None:
        self._opened = opened
        self._outputs: dict[int, gpiozero.OutputDevice] = {}

    def setup(self, pin: int, _direction: str) -> None:
        self._outputs[pin] = self._opened.enter_context(gpiozero.OutputDevice(pin))

    def output(self, pin: int, level: int) -> None:
        self._outputs[pin].value = level
