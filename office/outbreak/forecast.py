"""Will a cell have an outbreak within 7 days? Learnt from the office's history; used only if it helps."""

from datetime import date, timedelta
from typing import Literal

import numpy as np
from pydantic import BaseModel

from device.sync.files import write_file
from office.home import Office
from office.outbreak import TEXTS, skill
from office.outbreak.features import (
    ALWAYS,
    FEATURES,
    HORIZON_DAYS,
    MEMORY_DAYS,
    Examples,
    cells_in_use,
    examples_of,
    features_of,
    load_known,
    load_weather,
)
from office.outbreak.grid import Cell, load_grid
from office.outbreak.reports import Reports, load_reports
from office.outbreak.skill import Score
from office.outbreak.weather import CellWeather
from rules.text import Lang, digits

FILE = "forecast.json"
HISTORY_DAYS = 3 * 365
TRAINING_SHARE = 0.8
# Fixed beforehand. Picking the table's best row would flatter the model.
THRESHOLD = 0.3
THRESHOLDS = (0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9)
FEWEST_DAYS = 140
# Rows overlap, so a single week of outbreak in one cell makes about 7 of them.
FEWEST_OUTBREAKS = 30
# The share of redraws of the test weeks in which the model must be ahead.
SURE_ENOUGH = 0.9
STALE_DAYS = 90

Verdict = Literal[
    "used", "untrained", "short", "few_outbreaks", "loses_to_last_week", "loses_to_calendar", "stale"
]


class Trial(BaseModel):
    """Scores on the latest fifth of the dates, which the model had not seen."""

    test_from: date
    test_to: date
    rows: int
    outbreaks: int
    thresholds: dict[float, Score]
    last_week: Score
    calendar: Score
    onsets: int
    onset_model: Score
    onset_calendar: Score
    ahead_of_last_week: float
    ahead_of_calendar: float

    @property
    def model(self) -> Score:
        return self.thresholds[THRESHOLD]


class Forecaster(BaseModel):
    format: Literal[1] = 1
    verdict: Verdict = "untrained"
    trained_on: date | None = None
    days: int = 0
    trial: Trial | None = None
    trees: str = ""

    def say(self, lang: Lang) -> str:
        """Whether the map uses it, and why."""
        scores = {
            name: digits(f"{getattr(self.trial, name).f1:.2f}", lang)
            for name in ("model", "last_week", "calendar")
            if self.trial
        }
        return TEXTS[self.verdict].say(lang, days=self.days, needed=FEWEST_DAYS, limit=STALE_DAYS, **scores)


def train(office: Office, today: date) -> Forecaster:
    last = today - timedelta(1)
    with office.read() as connection:
        grid = load_grid(connection)
        first = min((site.first_case for site in grid.sites if site.first_case), default=today)
        days = max(0, min(HISTORY_DAYS, (today - first).days))
        if days < FEWEST_DAYS:
            return Forecaster(verdict="short", trained_on=today, days=days)
        reports = load_reports(connection, grid, last, days)
        weather = load_weather(connection, reports)
        examples = examples_of(reports, load_known(connection, reports), weather)
    trial = _try(examples)
    verdict = _judge(trial)
    # Once it has earned its place, it may learn from the latest weeks too.
    final = skill.fit_trees(examples.features, examples.outbreak) if verdict == "used" else None
    trees = final.save_raw("json").decode() if final else ""
    return Forecaster(verdict=verdict, trained_on=today, days=days, trial=trial, trees=trees)


def save(office: Office, forecaster: Forecaster) -> None:
    write_file(office.folder / FILE, forecaster.model_dump_json().encode())


def load(office: Office, today: date) -> Forecaster:
    try:
        forecaster = Forecaster.model_validate_json((office.folder / FILE).read_bytes())
    except (OSError, ValueError):
        return Forecaster()
    if forecaster.verdict == "used" and (today - (forecaster.trained_on or date.min)).days > STALE_DAYS:
        return forecaster.model_copy(update={"verdict": "stale"})
    return forecaster


def warm_up(office: Office, today: date) -> None:
    """XGBoost can take seconds to import, and no officer should wait for that."""
    if load(office, today).verdict == "used":
        import xgboost  # noqa: F401


def predict(office: Office, forecaster: Forecaster, today: date) -> dict[Cell, float]:
    """Each cell's chance of an outbreak in the 7 days from today."""
    last = today - timedelta(1)
    with office.read() as connection:
        grid = load_grid(connection)
        reports = load_reports(connection, grid, last, MEMORY_DAYS)
        return chances_after(forecaster, reports, load_weather(connection, reports))


def chances_after(forecaster: Forecaster, reports: Reports, weather: CellWeather) -> dict[Cell, float]:
    """`reports` is of MEMORY_DAYS, and `weather` of those and the LEAD_DAYS before them."""
    import xgboost

    trees = xgboost.Booster({"nthread": 1}, model_file=bytearray(forecaster.trees.encode()))
    chances = trees.inplace_predict(features_of(reports, reports.seen * ALWAYS, weather)[-1])
    rows = zip(reports.grid.cells, chances, cells_in_use(reports)[-1], strict=True)
    return {cell: float(chance) for cell, chance, in_use in rows if in_use}


def split(examples: Examples) -> tuple[skill.Truths, skill.Truths]:
    """Training and test rows. The week between them is dropped: its answers lie in the test period."""
    cut = np.quantile(np.unique(examples.days), TRAINING_SHARE, method="lower")
    return examples.days <= cut - HORIZON_DAYS, examples.days > cut


def _try(examples: Examples) -> Trial | None:
    if examples.outbreak.sum() < 2 * FEWEST_OUTBREAKS:
        return None
    early, late = split(examples)
    learnt, truth = examples.outbreak[early], examples.outbreak[late]
    if min(learnt.sum(), truth.sum()) < FEWEST_OUTBREAKS:
        return None
    chances = skill.fit_trees(examples.features[early], learnt).inplace_predict(examples.features[late])
    said = chances >= THRESHOLD
    last_week = examples.features[late, FEATURES.index("outbreak_now")] > 0

    dates, which = np.unique(examples.days, return_inverse=True)
    day_of_year = np.array([date.fromordinal(day).timetuple().tm_yday - 1 for day in dates.tolist()])[which]
    usual = skill.calendar(day_of_year[early], learnt)[day_of_year]
    by_calendar = usual[late] >= skill.best_threshold(learnt, usual[early])

    days = examples.days[late]
    return Trial(
        test_from=date.fromordinal(int(days.min())),
        test_to=date.fromordinal(int(days.max())),
        rows=len(truth),
        outbreaks=truth.sum(),
        thresholds={threshold: skill.score(truth, chances >= threshold) for threshold in THRESHOLDS},
        last_week=skill.score(truth, last_week),
        calendar=skill.score(truth, by_calendar),
        onsets=truth[~last_week].sum(),
        onset_model=skill.score(truth[~last_week], said[~last_week]),
        onset_calendar=skill.score(truth[~last_week], by_calendar[~last_week]),
        ahead_of_last_week=(skill.f1_gains(truth, said, last_week, days // 7) > 0).mean(),
        ahead_of_calendar=(skill.f1_gains(truth, said, by_calendar, days // 7) > 0).mean(),
    )


def _judge(trial: Trial | None) -> Verdict:
    if trial is None:
        return "few_outbreaks"
    if trial.ahead_of_last_week < SURE_ENOUGH:
        return "loses_to_last_week"
    return "loses_to_calendar" if trial.ahead_of_calendar < SURE_ENOUGH else "used"
