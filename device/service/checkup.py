"""Tries each part of a box, and says how to mend what fails."""

import os
import socket
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from device.config import Config
from device.hardware.board import Board
from device.hardware.camera import Camera
from device.hardware.display import Display
from device.hardware.part import Part
from device.hardware.pins import Switch
from device.hardware.sensor import Sensor
from device.hardware.speaker import Speaker
from device.journal import Fault, Journal, JournalError
from device.screen.drawn_leaf import draw_leaf
from device.screen.fonts import ShapingError, require_shaping
from device.service.advisors import Advisors
from device.service.status import faults_of_running_box
from device.sync.enrolment import Enrolment
from device.sync.errors import SyncError
from device.sync.installed import Installed
from device.sync.state import SyncState
from device.weather.station import TEXTS as WEATHER_TEXTS
from device.weather.station import Station
from rules.text import Lang, Text, load_texts
from rules.weather import Weather

TEXTS = load_texts(Path(__file__).with_name("checkup.toml"))


@dataclass(frozen=True)
class Check:
    """`sound` is None for a part that is not fitted or not in use."""

    name: str
    sound: bool | None
    detail: str = ""
    cause: str = ""

    @property
    def mend(self) -> Text:
        return (TEXTS | WEATHER_TEXTS).get(f"{self.cause}_mend") or TEXTS[f"{self.name}_mend"]


def check_box(config: Config, home: Path, lang: Lang) -> Iterator[Check]:
    yield _check_shaping()
    yield _check_model(config)
    with Journal(home, config.journal) as journal:
        yield from _from_faults("journal", journal.check(), lang)
        # A weather fault's detail is its mend in English, which the report gives in its own language.
        weather = [replace(fault, detail="") for fault in Station(journal, config.weather).faults()]
        yield from _from_faults("weather", weather, lang)
        yield _check_sync(journal)
    yield from _check_parts(config, home, lang)
    yield check_power()


def check_power(sysfs: Path = Path("/sys")) -> Check:
    """A weak supply is the usual cause of a hung camera and a damaged card."""
    for name in sysfs.glob("class/hwmon/*/name"):
        if name.read_text().strip() == "rpi_volt":
            return Check("power", name.with_name("in0_lcrit_alarm").read_text().strip() == "0")
    return Check("power", None)


def _check_shaping() -> Check:
    try:
        require_shaping()
    except ShapingError as error:
        return Check("shaping", False, str(error))
    return Check("shaping", True)


def _check_model(config: Config) -> Check:
    try:
        advisor = Advisors(config.pack).current()
        result = advisor.diagnose([advisor.look(draw_leaf())], Weather())
    except ValueError as error:
        return Check("model", False, str(error))
    return Check("model", True, f"{result.model}, {result.pack}")


def _from_faults(name: str, faults: Iterable[Fault], lang: Lang) -> list[Check]:
    said = [(fault.key, ": ".join(filter(None, [fault.say(lang), fault.detail]))) for fault in faults]
    return [Check(name, False, detail, key) for key, detail in said] or [Check(name, True)]


def _check_sync(journal: Journal) -> Check:
    try:
        enrolment, state = Enrolment.load(), SyncState.load(journal)
    except (SyncError, JournalError) as error:
        return Check("sync", False, str(error))
    if enrolment is None:
        return Check("sync", None)
    refusals = [slot.refusal for slot in Installed.load().slots.values()]
    problems = "; ".join(filter(None, [state.last_error, *refusals]))
    return Check("sync", not problems, problems or f"{enrolment.name} {enrolment.url or ''}".strip())


def _check_parts(config: Config, home: Path, lang: Lang) -> Iterator[Check]:
    """A running box holds the camera and the pins, so it is asked. Otherwise each part is tried here."""
    reported = faults_of_running_box(home)
    with closing(Board(config, on_tip=lambda _: None)) as board:
        if reported is not None:
            yield Check("service", "service" not in reported, reported.get("service", ""))
            for name, fitted in [*((part.name, part.fitted) for part in board.parts), ("kiosk", True)]:
                yield _part_check(name, fitted, reported.get(name))
            return
        yield Check("service", False if Path("/etc/systemd/system/dhanbondhu.service").exists() else None)
        trials: list[tuple[Part[Any], Callable[[Any], str | None]]] = [
            (board.camera, _try_camera),
            (board.display, _try_display),
            (board.button, _try_button),
            (board.sensor, _try_sensor),
            (board.gauge, lambda _: None),
            (board.led, lambda led: led.show(working=True, fault=False)),
            (board.buzzer, lambda buzzer: buzzer.beep(2)),
            (board.speaker, lambda speaker: _try_speaker(speaker, lang)),
        ]
        for part, trial in trials:
            seen = part.use(trial)
            yield _part_check(part.name, part.fitted, part.fault, seen or "")
        yield _check_port(config)


def _part_check(name: str, fitted: bool, fault: str | None, seen: str = "") -> Check:
    # A missing library, or picamera2 under a numpy that it was not built for, is no loose cable.
    software = any(sign in (fault or "") for sign in ("ModuleNotFoundError", "ImportError", "numpy"))
    return Check(name, fault is None if fitted else None, fault or seen, "software" if software else "")


def _try_camera(camera: Camera) -> str:
    return "{}x{}".format(*camera.burst(1)[0].size)


def _try_display(display: Display) -> str:
    display.show(draw_leaf().resize(display.size))
    return "{}x{}".format(*display.size)


def _try_button(button: Switch) -> None:
    if button.is_closed():
        raise OSError("it is held down or jammed")


def _try_sensor(sensor: Sensor) -> str:
    temp_c, humidity_pct = sensor.read()
    reading = f"{temp_c:.1f} °C, {humidity_pct:.0f}%"
    try:
        Weather(temp_c=temp_c, humidity_pct=humidity_pct)
    except ValueError:
        raise OSError(f"it reads {reading}, which cannot be") from None
    return reading


def _try_speaker(speaker: Speaker, lang: Lang) -> None:
    speaker.say(TEXTS["speaker"].say(lang))
    while speaker.is_speaking():
        time.sleep(0.05)


def _check_port(config: Config) -> Check:
    host, port = config.kiosk.host, config.kiosk.port
    try:
        socket.create_server(
            (str(host), port), family=socket.AF_INET6 if host.version == 6 else socket.AF_INET
        ).close()
    except OSError as error:
        return Check("kiosk", False, f"{host}:{port}: {os.strerror(error.errno or 0)}")
    return Check("kiosk", True, f"{host}:{port}")
