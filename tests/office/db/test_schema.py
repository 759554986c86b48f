import random
from concurrent.futures import ThreadPoolExecutor
from datetime import date, datetime

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import delete, func, select, text, update

from office.db.schema import cases, metadata, tallies
from office.demo import simulate
from office.home import Office
from office.weeks import first_day, week_of
from tests.office.helpers import put_box, put_case


def test_the_migrations_build_the_schema(office):
    with office.read() as connection:
        assert compare_metadata(MigrationContext.configure(connection), metadata) == []


def test_opening_again_keeps_everything(office):
    put_case(office, put_box(office))
    with ThreadPoolExecutor(3) as pool:
        for again in pool.map(lambda _: Office.open(), range(3)):
            with again, again.read() as connection:
                assert connection.scalar(select(func.count()).select_from(cases)) == 1


def test_a_database_of_the_first_schema_opens_whole(office):
    def contents(connection):
        return [sorted(map(repr, connection.execute(select(table)))) for table in metadata.sorted_tables]

    simulate(office, case_count=50)
    with office.write() as connection:
        connection.execute(text("DROP INDEX weather_days_by_date"))
        connection.execute(text("UPDATE alembic_version SET version_num = '1'"))
        before = contents(connection)
    with Office.open() as again, again.read() as connection:
        assert contents(connection) == before
        assert compare_metadata(MigrationContext.configure(connection), metadata) == []


def test_tallies_follow_every_change(office):
    simulate(office, case_count=300)
    rng = random.Random(0)
    with office.write() as connection:
        for change in [
            {"verdict": "hispa"},
            {"taken_at": None},
            {"taken_at": 1_700_000_000},
            {"label": None},
        ]:
            connection.execute(update(cases).where(cases.c.id.in_(rng.sample(range(300), 60))).values(change))
        connection.execute(delete(cases).where(cases.c.photo_count == 0, cases.c.id < 50))
        key = (cases.c.week, cases.c.outcome, cases.c.box_id)
        counted = connection.execute(select(*key, func.count()).group_by(*key)).all()
        assert set(connection.execute(select(tallies).where(tallies.c.cases != 0))) == set(counted)


def test_a_week_starts_at_midnight_on_sunday_in_bangladesh(office):
    midnight = int(datetime.fromisoformat("2026-03-01T00:00+06:00").timestamp())
    box_id = put_box(office)
    for moment in (midnight - 1, midnight):
        put_case(office, box_id, taken_at=moment)
    with office.read() as connection:
        weeks = list(connection.scalars(select(cases.c.week).order_by(cases.c.id)))
    assert weeks == [week_of(midnight - 1), week_of(midnight)]
    assert [first_day(week) for week in weeks] == [date(2026, 2, 22), date(2026, 3, 1)]


@pytest.mark.parametrize("office", ["postgresql"], indirect=True)
def test_postgresql_vacuums_new_cases_soon(office):
    with office.read() as connection:
        options = connection.scalar(text("SELECT reloptions FROM pg_class WHERE relname = 'cases'"))
    assert "autovacuum_vacuum_insert_scale_factor=0.01" in options
