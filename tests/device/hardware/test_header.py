"""gpiozero's real lgpio driver, on a stand-in for lgpio."""

import sys
from collections import defaultdict
from functools import partial
from types import SimpleNamespace
from unittest.mock import Mock

import pytest
from gpiozero import Device
from gpiozero.pins.local import LocalPiFactory

from device.hardware.part import Part
from device.hardware.pins import Buzzer, Led, Switch
from device.hardware.settings import DisplaySettings, PinSettings
from device.hardware.spi_display import SpiDisplay

PI_5 = 0xD04170
RENUMBERED = {11: "gpio-brcmstb@107d517c00", 15: "pinctrl-rp1"}


class LgpioError(Exception):
    pass


@pytest.fixture
def kernel(tmp_path, monkeypatch):
    """`fit` gives it chips by number and label. A handle is its chip's number."""
    labels, modes = {}, defaultdict(int)

    def fit(chips):
        labels.update(chips)
        for chip in chips:
            (tmp_path / f"gpiochip{chip}").touch()

    def open_chip(chip):
        if not labels.get(chip):
            raise LgpioError("can not open gpiochip")
        kernel.open.append(chip)
        return chip

    kernel = SimpleNamespace(fit=fit, open=[])
    kernel.lgpio = Mock(
        error=LgpioError,
        gpiochip_open=open_chip,
        gpiochip_close=kernel.open.remove,
        gpio_get_chip_info=lambda chip: [0, 54, f"gpiochip{chip}", labels[chip]],
        gpio_claim_output=lambda _, pin: modes.update({pin: 2}),
        gpio_get_mode=lambda _, pin: modes[pin],
    )
    monkeypatch.setitem(sys.modules, "lgpio", kernel.lgpio)
    monkeypatch.setitem(sys.modules, "spidev", Mock())
    monkeypatch.setenv("GPIOZERO_PIN_FACTORY", "lgpio")
    monkeypatch.setattr("device.hardware.header.CHIPS", tmp_path)
    monkeypatch.setattr(LocalPiFactory, "_get_revision", lambda _: PI_5)
    monkeypatch.setattr(Device, "pin_factory", None)
    yield kernel
    if Device.pin_factory:
        Device.pin_factory.close()
    sys.modules.pop("gpiozero.pins.lgpio", None)  # It holds this test's stand-in.


@pytest.mark.parametrize(
    ("chips", "header"),
    [
        (RENUMBERED, 15),
        ({0: "gpio-brcmstb@107d508500", 4: "pinctrl-rp1"}, 4),
        ({0: "pinctrl-bcm2711", 1: "raspberrypi-exp-gpio"}, 0),
        ({0: None, 15: "pinctrl-rp1"}, 15),
    ],
    ids=["new Pi 5 kernel", "first Pi 5 kernel", "Pi 4", "a chip that does not open"],
)
def test_a_press_arrives_from_the_header_whatever_its_number(kernel, chips, header):
    kernel.fit(chips)
    presses = []
    button = Switch(17, lambda: presses.append(1), 0.1)
    chip, pin, _, on_edge = kernel.lgpio.callback.call_args.args
    on_edge(chip, pin, 0, 10**9)
    button.close()
    assert (chip, pin, presses, kernel.open) == (header, 17, [1], [header])


@pytest.mark.parametrize(
    "driver", [partial(Led, 27), partial(Buzzer, 22), partial(SpiDisplay, DisplaySettings(), PinSettings())]
)
def test_any_part_may_be_the_first_to_take_a_pin(kernel, driver):
    kernel.fit(RENUMBERED)
    driver().close()
    assert kernel.open == [15]


def test_a_header_that_is_not_ready_at_boot_is_found_on_the_next_try(kernel):
    led = Part("led", partial(Led, 27), retry_s=0)
    assert not led.connect()
    assert "can not open gpiochip" in led.fault
    kernel.fit(RENUMBERED)
    assert led.connect()
    led.close()
