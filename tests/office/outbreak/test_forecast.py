import json
import time
from datetime import timedelta

import numpy as np
import pytest
from sqlalchemy import delete, update

from device.clock import local, midnight
from office.db.schema import cases, weather_days
from office.outbreak import forecast, skill
from office.outbreak.features import FEATURES, examples_of, features_of, load_known, load_weather
from office.outbreak.grid import load_grid
from office.outbreak.reports import load_reports
from tests.office.district import District, add_box, add_cases, case
from tests.office.sync.rig import run_office

TODAY = local(time.time()).date()


def history(office, last=TODAY, days=60):
    with office.read() as connection:
        reports = load_reports(connection, load_grid(connection), last, days)
        weather = load_weather(connection, reports)
        return reports, load_known(connection, reports), weather


def test_no_feature_changes_when_the_future_is_taken_away(office):
    district = District(office, 1, TODAY - timedelta(59), side=2)
    district.ordinary_days(60)
    district.wet_spells(60, every=12)
    then, box = TODAY - timedelta(20), next(iter(district.cells))
    late = [case(box, then - timedelta(n), "hispa", late_days=4) for n in range(10)]
    overruled = [
        case(box, then - timedelta(n), "tungro", verdict="leaf_smut", reviewed_days=3) for n in range(10)
    ]
    add_cases(office, late + overruled)
    with_hindsight = features_of(*history(office))[-21]

    night = midnight(then + timedelta(1))
    with office.write() as connection:
        connection.execute(delete(cases).where(cases.c.received_at >= night))
        connection.execute(
            update(cases).where(cases.c.reviewed_at >= night).values(verdict=None, reviewed_at=None)
        )
        connection.execute(delete(weather_days).where(weather_days.c.date >= then))
    np.testing.assert_array_equal(features_of(*history(office, then))[-1], with_hindsight)
    assert np.isfinite(with_hindsight[0]).all()


def test_the_features_count_reports_and_an_outbreak_needs_two_boxes(sqlite_office):
    one, other, alone = add_box(sqlite_office), add_box(sqlite_office, 0, 1), add_box(sqlite_office, 9, 9)
    days = [TODAY - timedelta(back) for back in (0, 0, 4, 6, 10)]
    add_cases(sqlite_office, [case(box, day, "blast") for box in (one, other, alone) for day in days])
    add_cases(sqlite_office, [case(one, TODAY, "hispa")])
    now = features_of(*history(sqlite_office))[-1]
    assert list(now[0, :9]) == [2, 4, 5, 0.75, 1, 1, 3, 3, 1]
    assert list(now[:, FEATURES.index("outbreak_now")]) == [1, 1, 0]
    examples = examples_of(*history(sqlite_office))
    assert set(examples.days[examples.outbreak]) == {TODAY.toordinal() - 7}


def test_every_training_answer_is_settled_before_the_test_begins(sqlite_office):
    District(sqlite_office, 1, TODAY - timedelta(59), side=2).ordinary_days(60)
    examples = examples_of(*history(sqlite_office))
    early, late = forecast.split(examples)
    assert examples.days[early].max() + 7 < examples.days[late].min()
    assert late.mean() == pytest.approx(0.2, abs=0.03)


def test_a_pattern_is_learnt_used_and_in_time_retired(sqlite_office):
    office = sqlite_office
    District(office, 1, TODAY - timedelta(400), side=2).wet_spells(400)
    shown = run_office("forecast").stdout
    assert all(words in shown for words in ("threshold 0.9", "same as last week", "calendar", "is in use"))
    forecaster = forecast.load(office, TODAY)
    assert forecaster.trial.model.f1 > 0.8
    past = [TODAY - timedelta(back) for back in range(10, 35)]
    chances = [max(forecast.predict(office, forecaster, day).values()) for day in past]
    assert min(chances) < 0.1 < 0.8 < max(chances)
    assert forecast.load(office, TODAY + timedelta(91)).verdict == "stale"


def test_outbreaks_that_only_go_on_do_not_earn_the_model_a_place(sqlite_office):
    district = District(sqlite_office, 1, TODAY - timedelta(200), side=2)
    district.plant("blast", district.first, 200, 2, 3, (0, 0))
    forecaster = forecast.train(sqlite_office, TODAY)
    assert (forecaster.verdict, forecaster.trees) == ("loses_to_last_week", "")
    assert "F1 1.00 against 1.00" in forecaster.say("en")


@pytest.mark.parametrize(("days", "verdict"), [(0, "short"), (30, "short"), (200, "few_outbreaks")])
def test_a_young_or_quiet_office_is_told_why_it_has_no_forecast(sqlite_office, days, verdict):
    if days:
        add_cases(sqlite_office, [case(add_box(sqlite_office), TODAY - timedelta(days), "blast")])
    shown = json.loads(run_office("forecast", "--json").stdout)
    assert (shown["verdict"], shown["days"], shown["cells"]) == (verdict, days, [])
    assert "not shown" in shown["reason"]


def test_a_damaged_file_counts_as_untrained(sqlite_office):
    (sqlite_office.folder / forecast.FILE).write_text('{"verdict": "us')
    assert forecast.load(sqlite_office, TODAY).verdict == "untrained"


def test_the_calendar_wraps_round_the_new_year():
    days = np.tile(np.arange(365), 3)
    usual = skill.calendar(days, days >= 350)
    assert usual[2] > 0.3 > 0.01 > usual[180]


def test_a_gain_that_rests_on_one_week_is_not_sure():
    weeks, truth = np.repeat(np.arange(10), 7), np.ones(70, bool)
    assert (skill.f1_gains(truth, truth, weeks > 0, weeks) > 0).mean() < forecast.SURE_ENOUGH
    assert (skill.f1_gains(truth, truth, weeks > 4, weeks) > 0).mean() > forecast.SURE_ENOUGH
