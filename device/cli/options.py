"""Options that several commands share."""

import functools
from collections.abc import Callable
from typing import Any, get_args

import click

from device.home import CONFIG_FILE, home
from device.sync.active import active_pack
from rules.pack import DEFAULT_PACK, SHIPPED, Pack, PackError
from rules.stage import STAGES
from rules.text import DEFAULT_LANG, Lang
from rules.weather import Variable, WeatherError, parse_weather

_WEATHER_FLAGS: dict[Variable, tuple[str, str, str]] = {
    "temp_c": ("--temp", "C", "Mean temperature of the last 24 hours."),
    "temp_min_c": ("--temp-min", "C", "Last night's lowest temperature."),
    "temp_max_c": ("--temp-max", "C", "The day's highest temperature."),
    "humidity_pct": ("--humidity", "PCT", "Mean relative humidity of the last 24 hours."),
    "rain_7d_mm": ("--rain", "MM", "Total rain of the last 7 days."),
}


def weather_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """Add the weather flags, and hand them to the command as one `typed: Weather`."""

    @functools.wraps(command)
    def with_typed(*args: Any, **options: Any) -> Any:
        texts = {variable: options.pop(variable) for variable in _WEATHER_FLAGS}
        try:
            typed = parse_weather("en", **{str(variable): text for variable, text in texts.items()})
        except WeatherError as error:
            raise click.BadParameter(str(error), param_hint=[_WEATHER_FLAGS[error.variable][0]]) from error
        return command(*args, typed=typed, **options)

    for variable, (flag, metavar, meaning) in reversed(_WEATHER_FLAGS.items()):
        click.option(flag, variable, metavar=metavar, help=meaning)(with_typed)
    return with_typed


def _load_pack(_context: click.Context, _option: click.Parameter, name_or_path: str | None) -> Pack:
    try:
        return active_pack(_configured_pack() if name_or_path is None else name_or_path)
    except PackError as error:
        raise click.BadParameter(str(error)) from error


def _configured_pack() -> str:
    if not (home() / CONFIG_FILE).exists():  # Spares most cold starts the import below.
        return DEFAULT_PACK
    from device.config import load_config

    return load_config().pack


stage_option = click.option(
    "--stage",
    type=click.Choice(STAGES, case_sensitive=False),
    help="Crop stage: seedling to tillering, booting to flowering, or grain filling to harvest.",
)
lang_option = click.option(
    "--lang",
    type=click.Choice(get_args(Lang), case_sensitive=False),
    default=DEFAULT_LANG,
    show_default=True,
    help="Language of the answer.",
)
pack_option = click.option(
    "--pack",
    metavar="|".join((*SHIPPED, "FILE")),
    callback=_load_pack,
    help=f"Rules and advice to use.  [default: the configured pack, or else {DEFAULT_PACK}]",
)
