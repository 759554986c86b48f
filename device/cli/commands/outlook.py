"""`dhan outlook`: which diseases the week's weather favours, and what to look for."""

import json
from collections.abc import Iterator
from datetime import date
from pathlib import Path

import click

from device.cli.options import lang_option, pack_option
from device.config import load_config
from device.home import home
from device.journal import Journal, JournalError
from device.outlook import TEXTS
from device.outlook.alerts import Alert, live_alerts
from device.outlook.current import current_outlook, keep_emergence
from device.outlook.lookout import alert_notices, weather_notices
from device.outlook.report import Outlook, outlook_of_file
from device.weather.dates import read_dates
from device.weather.file import WeatherFileError, read_days
from device.weather.station import Station
from rules.pack import Pack
from rules.text import Lang, digits, number
from rules.weather import source_name


def _date(_context: click.Context, _option: click.Parameter, text: str | None) -> date | None:
    if text is None:
        return None
    try:
        return read_dates({1: text})[1].date()
    except ValueError:
        raise click.BadParameter(f"{text[:40]!r} is not one clear date; write it like 2026-07-15") from None


@click.command()
@click.option(
    "--weather",
    "file",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="Use this weather table, of any year, in place of the box's own weather.",
)
@click.option("--station", metavar="NAME", help="The station to read, when the table holds several.")
@click.option("--emergence", metavar="DATE", callback=_date, help="When the seedlings came up. Adds EPIRICE.")
@click.option("--keep", is_flag=True, help="Use that date on the screen and the kiosk too, for the season.")
@click.option("--forget", is_flag=True, help="Drop the kept date.")
@pack_option
@lang_option
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
def command(
    file: Path | None,
    station: str | None,
    emergence: date | None,
    keep: bool,
    forget: bool,
    pack: Pack,
    lang: Lang,
    as_json: bool,
) -> None:
    """Say which diseases the coming week favours, and what to look for."""
    if station and not file:
        raise click.UsageError("--station needs --weather FILE.")
    if (keep and (file or not emergence)) or (forget and (file or emergence)):
        raise click.UsageError("--keep needs --emergence and --forget does not; neither goes with --weather.")
    if file:
        outlook, alerts = _of_file(file, station, emergence, pack, lang), list[Alert]()
    else:
        outlook, alerts = _of_box(emergence, keep or forget, pack, lang)
    if as_json:
        sent = {"alerts": [alert.model_dump(mode="json") for alert in alerts]}
        click.echo(json.dumps(outlook.model_dump(mode="json") | sent, ensure_ascii=False))
    else:
        click.echo("\n\n".join(_paragraphs(outlook, alerts, pack, lang)))


def _of_file(file: Path, station: str | None, emergence: date | None, pack: Pack, lang: Lang) -> Outlook:
    try:
        days = read_days(file, station)
    except WeatherFileError as error:
        raise click.BadParameter(str(error), param_hint=["--weather"]) from error
    if not days:
        raise click.BadParameter(f"{file}: it covers no whole day", param_hint=["--weather"])
    outlook = outlook_of_file(pack, days, emergence, lang)
    if emergence and not outlook.epirice:
        cause = outlook_of_file(pack, days, emergence, "en").notes[-1]
        span = f"The file runs from {days[0].date} to {days[-1].date}."
        raise click.BadParameter(f"{cause} {span}", param_hint=["--emergence"])
    return outlook


def _of_box(emergence: date | None, store: bool, pack: Pack, lang: Lang) -> tuple[Outlook, list[Alert]]:
    config = load_config()
    with Journal(home(), config.journal) as journal:
        try:
            if store:
                keep_emergence(journal, emergence)
            outlook = current_outlook(Station(journal, config.weather), pack, lang, emergence)
        except JournalError as error:
            raise click.ClickException(str(error)) from error
        return outlook, live_alerts(journal)


def _paragraphs(outlook: Outlook, alerts: list[Alert], pack: Pack, lang: Lang) -> Iterator[str]:
    for notice in alert_notices(alerts, pack, lang):
        yield "\n  ".join(
            filter(None, [f"! {notice.source}: {notice.title}", notice.message, notice.look_for])
        )
    if outlook.basis:
        first, last = (digits(str(day), lang) for day in (outlook.first, outlook.last))
        about = [TEXTS["dates"].say(lang, first=first, last=last)]
        about += [source_name(source, lang) for source in outlook.sources if source != "file"]
        yield f"{TEXTS[f'basis_{outlook.basis}'].say(lang)}: {', '.join(about)}"
    for notice, disease in zip(weather_notices(outlook, pack, lang), outlook.flagged, strict=True):
        reasons = [each.reason for each in disease.evidence if each.days]
        yield "\n  ".join([notice.title, notice.look_for, *reasons])
    yield "\n".join(outlook.notes)
    if outlook.epirice:
        rows = [
            TEXTS["epirice_row"].say(
                lang,
                name=pack.label_name(label, lang),
                intensity=100 * figures.intensity,
                audpc=number(figures.audpc, lang, 2),
            )
            for label, figures in outlook.epirice.items()
        ]
        yield "\n  ".join([TEXTS["epirice"].say(lang, days=outlook.season_days), *rows])
