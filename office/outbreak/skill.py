"""The forecast's learner, its baselines and its scores. The benchmarks on real series use the same."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel

if TYPE_CHECKING:
    from xgboost import Booster

Numbers = NDArray[np.floating[Any]]
Truths = NDArray[np.bool_]
Whole = NDArray[np.integer[Any]]

# Small and slow, because an office has few outbreaks to learn from. Nothing here was tuned.
_SETTINGS = {"objective": "binary:logistic", "max_depth": 3, "eta": 0.05, "subsample": 0.8, "nthread": 1}
_ROUNDS = 200
_DAYS_A_YEAR = 366
_CALENDAR_REACH_DAYS = 14
_DRAWS = 1000


class Score(BaseModel):
    precision: float
    recall: float
    f1: float


def score(truth: Truths, said: Truths) -> Score:
    right, warnings, outbreaks = int((truth & said).sum()), int(said.sum()), int(truth.sum())
    return Score(
        precision=right / max(1, warnings),
        recall=right / max(1, outbreaks),
        f1=2 * right / max(1, warnings + outbreaks),
    )


def best_threshold(truth: Truths, chances: Numbers) -> float:
    candidates = np.unique(np.quantile(chances, np.linspace(0, 1, 201), method="lower"))
    return float(max(candidates, key=lambda threshold: score(truth, chances >= threshold).f1))


def fit_trees(features: Numbers, truth: Truths) -> "Booster":
    import xgboost  # Slow to import, and only a forecast needs it.

    return xgboost.train(_SETTINGS, xgboost.DMatrix(features, truth, nthread=1), _ROUNDS)


def calendar(day_of_year: Whole, truth: Truths) -> Numbers:
    """For each day of the year from 0, how often it happened within a fortnight of that date."""
    apart = np.abs(np.subtract.outer(np.arange(_DAYS_A_YEAR), np.arange(_DAYS_A_YEAR)))
    near = np.minimum(apart, _DAYS_A_YEAR - apart) <= _CALENDAR_REACH_DAYS
    happened = near @ np.bincount(day_of_year, truth, _DAYS_A_YEAR)
    seen = near @ np.bincount(day_of_year, minlength=_DAYS_A_YEAR)
    return np.asarray((happened + truth.mean()) / (seen + 1))


def f1_gains(truth: Truths, said: Truths, rival: Truths, groups: Whole | Sequence[int]) -> Numbers:
    """The gain in F1 over a rival, in each of many redraws of whole groups: rows of a group move together."""
    group = np.unique(groups, return_inverse=True)[1]
    count = group.max() + 1
    draws = np.random.default_rng(0).multinomial(count, np.full(count, 1 / count), _DRAWS)

    def f1(answers: Truths) -> Numbers:
        right = draws @ np.bincount(group, truth & answers)
        return np.asarray(2 * right / np.maximum(1, draws @ np.bincount(group, 1 * truth + answers)))

    return f1(said) - f1(rival)
