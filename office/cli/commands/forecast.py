import json
import time
from collections.abc import Iterator

import click

from device.clock import local
from office.cli.opening import file_errors, open_office
from office.demo import is_simulated
from office.outbreak import forecast
from office.outbreak.grid import load_grid
from office.outbreak.skill import Score


@click.command()
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
def command(as_json: bool) -> None:
    """Train and test the 7-day outbreak forecast on this office's history.

    The map shows it only if it beats both "same as last week" and the calendar. Run this monthly.
    """
    today = local(time.time()).date()
    with open_office() as office, file_errors():
        forecaster = forecast.train(office, today)
        forecast.save(office, forecaster)
        chances = forecast.predict(office, forecaster, today) if forecaster.verdict == "used" else {}
        with office.read() as connection:
            grid = load_grid(connection)
        simulated = is_simulated(office)
    cells = [
        (chances[cell], sorted({site.place for site in grid.sites_near(cell)}))
        for cell in sorted(chances, key=lambda cell: -chances[cell])
    ]
    if as_json:
        listed = [{"chance": round(chance, 3), "places": places} for chance, places in cells]
        extra = {"reason": forecaster.say("en"), "simulated": simulated, "cells": listed}
        click.echo(
            json.dumps(forecaster.model_dump(mode="json", exclude={"trees"}) | extra, ensure_ascii=False)
        )
        return
    if simulated:
        click.echo("SIMULATED data: these figures say nothing about real outbreaks.\n")
    if forecaster.trial:
        click.echo("\n".join(_table(forecaster.trial)))
    click.echo(forecaster.say("en"))
    if likely := [
        f"{chance:5.0%}  {', '.join(places)}" for chance, places in cells if chance >= forecast.THRESHOLD
    ]:
        click.echo("\n".join(["\nChance of an outbreak in the next 7 days:", *likely]))


def _table(trial: forecast.Trial) -> Iterator[str]:
    yield f"Tested on {trial.test_from} to {trial.test_to}: {trial.rows} cell-days,"
    yield f"of which {trial.outbreaks} ({trial.outbreaks / trial.rows:.1%}) were followed by an outbreak.\n"
    yield f"{'':26}precision  recall    F1"
    for threshold, score in trial.thresholds.items():
        yield _row(f"threshold {threshold}" + (" (judged)" if threshold == forecast.THRESHOLD else ""), score)
    yield _row("same as last week", trial.last_week)
    yield _row("calendar", trial.calendar)
    yield f"\nOnsets alone ({trial.onsets}), which “same as last week” never finds:"
    yield _row(f"threshold {forecast.THRESHOLD}", trial.onset_model)
    yield _row("calendar", trial.onset_calendar) + "\n"


def _row(name: str, score: Score) -> str:
    return f"{name:26}{score.precision:9.2f}{score.recall:8.2f}{score.f1:6.2f}"
