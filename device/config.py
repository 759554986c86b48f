"""The box's configuration: one TOML file, in which every key is optional."""

import difflib
import re
import tomllib
from pathlib import Path
from typing import Any, Self

import click
from pydantic import BaseModel, ValidationError, field_validator, model_validator

from device.hardware.settings import (
    BUS_PINS,
    ButtonSettings,
    CameraSettings,
    DisplaySettings,
    PinSettings,
    SensorSettings,
    SpeakerSettings,
    Table,
)
from device.home import CONFIG_FILE, home
from device.journal.settings import JournalSettings
from device.kiosk.settings import KioskSettings
from device.sync.settings import SyncSettings
from device.weather.settings import WeatherSettings
from rules.pack import DEFAULT_PACK, SHIPPED
from rules.text import DEFAULT_LANG, Lang

TEMPLATE = Path(__file__).with_name("config.toml")
MAX_BYTES = 100_000


class ConfigError(click.ClickException):
    """Names the file and each wrong key. A command that does not catch it prints it and exits with 1."""


class Config(Table):
    lang: Lang = DEFAULT_LANG
    pack: str = DEFAULT_PACK
    camera: CameraSettings = CameraSettings()
    display: DisplaySettings = DisplaySettings()
    pins: PinSettings = PinSettings()
    button: ButtonSettings = ButtonSettings()
    sensor: SensorSettings = SensorSettings()
    speaker: SpeakerSettings = SpeakerSettings()
    weather: WeatherSettings = WeatherSettings()
    journal: JournalSettings = JournalSettings()
    kiosk: KioskSettings = KioskSettings()
    sync: SyncSettings = SyncSettings()

    @field_validator("pack")
    @classmethod
    def _is_shipped(cls, name: str) -> str:
        if name not in SHIPPED:
            raise ValueError(f"choose {' or '.join(SHIPPED)}")
        return name

    @model_validator(mode="after")
    def _pins_are_free(self) -> Self:
        on_spi = self.display.kind in ("ili9341", "st7789")
        if on_spi and self.pins.display_dc is None:
            raise ValueError("pins.display_dc: an SPI display needs this pin")
        users = dict.fromkeys(BUS_PINS, "the I2C or SPI bus")
        for name, pin in self.pins:
            if pin is None or (name.startswith("display_") and not on_spi):
                continue
            if pin in users:
                raise ValueError(f"pins.{name}: GPIO {pin} is already used by {users[pin]}")
            users[pin] = f"pins.{name}"
        return self


def config_path() -> Path:
    return home() / CONFIG_FILE


def load_config() -> Config:
    path = config_path()
    try:
        if path.stat().st_size > MAX_BYTES:
            raise ConfigError(f"{path} is over {MAX_BYTES // 1000} KB")
        text = path.read_text(encoding="utf-8-sig")
        return Config.model_validate(tomllib.loads(text))
    except FileNotFoundError:
        return Config()
    except ValidationError as error:
        raise ConfigError("\n".join(f"{path}: {_explain(found)}" for found in error.errors())) from None
    except UnicodeDecodeError:
        raise ConfigError(f"{path} is not UTF-8 text; save it again as UTF-8") from None
    except tomllib.TOMLDecodeError as error:
        raise ConfigError(f"{path}: {error}{_syntax_hint(text, error)}") from None
    except (OSError, RecursionError) as error:
        raise ConfigError(f"{path}: {error}") from None


def _syntax_hint(text: str, error: tomllib.TOMLDecodeError) -> str:
    line = re.search(r"at line (\d+)", str(error))
    faulty = text.split("\n")[int(line[1]) - 1] if line else text.rstrip().rpartition("\n")[2]
    key = re.match(r"\s*(\w+)\s*=", faulty)
    return f'; check {key[1]}: words go in "straight quotes", and numbers look like 0.28' if key else ""


def _explain(found: Any) -> str:
    """Never quotes the value, which may be the keeper's PIN."""
    key = ".".join(map(str, found["loc"]))
    problem = found["msg"].removeprefix("Value error, ")
    if found["type"] == "extra_forbidden":
        known = _known_keys()
        # The usual slip is a right key under the wrong heading.
        moved = [other for other in known if other.split(".")[-1] == found["loc"][-1]]
        meant = difflib.get_close_matches(key, moved or known, n=1, cutoff=0 if moved else 0.6)
        problem = f"no such key; did you mean {meant[0]}?" if meant else "no such key"
    return f"{key}: {problem}" if key else problem


def _known_keys() -> list[str]:
    keys = []
    for name, value in Config():
        keys += [name, *(f"{name}.{key}" for key, _ in value)] if isinstance(value, BaseModel) else [name]
    return keys
