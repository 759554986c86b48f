"""Time each office page over loopback HTTP, with 1,000 simulated boxes and a million simulated cases.

python -m benchmarks.office_pages [--database sqlite|postgresql] [--cases N] [--boxes N] [--weeks N]
"""

import statistics
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import click
import numpy as np
from sqlalchemy import func, select

from device.clock import local
from office.db.schema import boxes, cases
from office.demo import simulate
from office.home import Office, sqlite_url
from office.outbreak import forecast, skill
from office.outbreak.features import FEATURES
from office.web.visit import link
from office.weeks import week_of
from tests.office.helpers import csrf_of, logged_in_session, put_box, serving
from tests.office.postgres import postgres_server

LIMIT_MS = 300
TRIES = 7


@contextmanager
def scratch_office(database: str) -> Iterator[Office]:
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="dhan-bench-")))
        url = stack.enter_context(postgres_server(durable=True))() if database == "postgresql" else None
        yield stack.enter_context(Office.open(folder, url or sqlite_url(folder)))


def use_a_forecast(office: Office) -> None:
    """Trees of full size, fitted to noise: twelve weeks are too few to train real ones."""
    rng = np.random.default_rng(0)
    trees = skill.fit_trees(10 * rng.random((5000, len(FEATURES))), rng.random(5000) < 0.3).save_raw("json")
    today = local(time.time()).date()
    forecast.save(office, forecast.Forecaster(verdict="used", trained_on=today, trees=trees.decode()))


def addresses(office: Office) -> dict[str, str]:
    with office.read() as connection:
        place = connection.scalar(select(boxes.c.place).order_by(boxes.c.id).limit(1))
        middle = connection.execute(select(func.max(cases.c.id))).scalar_one() // 2
    week = week_of(time.time())
    return {
        "overview": "/",
        "overview, one place": link("/", place=place),
        "overview, earlier": link("/", week=week - 8),
        "map": "/map",
        "map, one cell": link("/map", disease="blast", box=1),
        "cases": "/cases",
        "cases, half way down": link("/cases", after=middle),
        "cases, one disease": link("/cases", outcome="blast"),
        "cases, one place": link("/cases", place=place),
        "cases, disease + place + weeks": link("/cases", outcome="hispa", place=place, week=week, weeks=12),
        "cases, a place with none": link("/cases", place="empty"),
        "cases, disease + place with none": link("/cases", outcome="blast", place="empty"),
        "cases, one box": link("/cases", box=1),
        "cases, undated": link("/cases", week=0),
        "cases, ticket": link("/cases", ticket=1010),
        "cases, missing ticket + disease": link("/cases", ticket=7, outcome="blast", week=week, weeks=52),
        "cases, ticket + weeks": link("/cases", ticket=7, week=week, weeks=52),
        "a case": f"/cases/{middle}",
        "review queue": "/review",
        "boxes": "/boxes",
        "learning": "/learn",
    }


def time_pages(office: Office) -> Iterator[tuple[str, list[float]]]:
    with serving(office) as url, logged_in_session(office, url) as session:
        for name, address in addresses(office).items():
            times = []
            for _ in range(TRIES):
                start = time.perf_counter()
                session.get(url + address).raise_for_status()
                times.append(1000 * (time.perf_counter() - start))
            yield name, times
        form = {"csrf": csrf_of(session.get(f"{url}/learn")), "verdict": "blast"}
        with office.read() as connection:
            waiting = list(
                connection.scalars(select(cases.c.id).where(cases.c.verdict.is_(None)).limit(TRIES))
            )
        times = []
        for case_id in waiting:
            start = time.perf_counter()
            session.post(f"{url}/cases/{case_id}?queue=1", form).raise_for_status()
            times.append(1000 * (time.perf_counter() - start))
        yield "a verdict, then the next case", times


@click.command(help=__doc__)
@click.option("--database", "databases", type=click.Choice(["sqlite", "postgresql"]), multiple=True)
@click.option("--cases", "case_count", default=1_000_000)
@click.option("--boxes", "box_count", default=1000)
@click.option("--weeks", default=12, help="The default puts every case in the overview, which is its worst.")
def main(databases: tuple[str, ...], case_count: int, box_count: int, weeks: int) -> None:
    slowest = 0.0
    for database in databases or ("sqlite", "postgresql"):
        with scratch_office(database) as office:
            start = time.perf_counter()
            simulate(office, box_count, case_count, weeks)
            put_box(office, "idle", "empty")
            use_a_forecast(office)
            if database == "postgresql":  # Autovacuum has long done this when cases come over a season.
                with office.engine.connect().execution_options(isolation_level="AUTOCOMMIT") as connection:
                    connection.exec_driver_sql("VACUUM ANALYZE")
            click.echo(f"\n{database}: {case_count:,} cases made in {time.perf_counter() - start:.0f} s")
            click.echo(f"{'ms':34}{'median':>8}{'worst':>8}")
            for name, times in time_pages(office):
                click.echo(f"{name:34}{statistics.median(times):8.0f}{max(times):8.0f}")
                slowest = max(slowest, statistics.median(times))
    if slowest >= LIMIT_MS:
        raise click.ClickException(f"A page took {slowest:.0f} ms; the limit is {LIMIT_MS}.")


if __name__ == "__main__":
    main()
