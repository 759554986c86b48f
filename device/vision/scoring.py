"""Scores a model by what the box would say. Export, evaluation and the office's refit all use it."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel

from device.vision.bundle import NEVER, Thresholds
from device.vision.finding import Finding, decide
from rules.labels import NOT_RICE

THRESHOLD_FLOOR = 0.5
MOST_RICE_REFUSED = 0.03
_ALWAYS = Thresholds(diagnosed=1e-9, not_rice=NEVER, set_on="")


@dataclass(frozen=True)
class Trial:
    """A photo of known label, and what the model made of it."""

    truth: str
    probabilities: dict[str, float]
    spoilt: bool = False

    @property
    def guess(self) -> str:
        return max(self.probabilities, key=self.probabilities.__getitem__)

    def finding(self, thresholds: Thresholds) -> Finding:
        return Finding(status="retake") if self.spoilt else decide(self.probabilities, thresholds)


class ClassScores(BaseModel):
    photos: int
    precision: float
    recall: float
    f1: float


class Scores(BaseModel):
    photos: int
    accuracy: float
    macro_f1: float  # over the labels that occur, with every class selectable
    answered: float | None  # rice photos that get a diagnosis
    right: float | None  # diagnoses that are right
    wrong: float  # photos that get a wrong diagnosis
    called_not_rice: float | None  # of the rice photos


def by_class(trials: Sequence[Trial]) -> dict[str, ClassScores]:
    true, guessed = Counter(trial.truth for trial in trials), Counter(trial.guess for trial in trials)
    hits = Counter(trial.truth for trial in trials if trial.guess == trial.truth)
    return {
        label: ClassScores(
            photos=count,
            precision=_share(hits[label], guessed[label]) or 0,
            recall=_share(hits[label], count) or 0,
            f1=_share(2 * hits[label], count + guessed[label]) or 0,
        )
        for label, count in sorted(true.items())
    }


def score(trials: Sequence[Trial], thresholds: Thresholds) -> Scores:
    said = [(trial.truth, trial.finding(thresholds)) for trial in trials]
    rice = [finding for truth, finding in said if truth != NOT_RICE]
    diagnoses = [finding.label == truth for truth, finding in said if finding.label]
    classes = by_class(trials).values()
    return Scores(
        photos=len(trials),
        accuracy=_share(sum(trial.guess == trial.truth for trial in trials), len(trials)) or 0,
        macro_f1=_share(sum(scores.f1 for scores in classes), len(classes)) or 0,
        answered=_share(sum(finding.status == "diagnosed" for finding in rice), len(rice)),
        right=_share(sum(diagnoses), len(diagnoses)),
        wrong=_share(diagnoses.count(False), len(trials)) or 0,
        called_not_rice=_share(sum(finding.status == "not_rice" for finding in rice), len(rice)),
    )


def threshold_for_wrong(trials: Sequence[Trial], most_wrong: float, among: int | None = None) -> float:
    """The lowest `diagnosed` threshold at which at most this share of like photos can expect a wrong one.

    A threshold that lets k of n photos through lets the next through with a chance of (k + 1) / (n + 1).
    Between whole numbers k is interpolated. `among` is n, if only some of the photos' trials are given.
    """
    confidence, right = _would_diagnose(trials)
    surest_first = [*np.sort(confidence[~right])[::-1], 0]
    allowed = most_wrong * ((among or len(trials)) + 1) - 1
    return float(np.interp(allowed, range(len(surest_first)), surest_first)) + 1e-6


def threshold_for_refused(trials: Sequence[Trial], most_refused: float) -> float:
    """The lowest `not_rice` threshold that turns away at most this share of the rice photos."""
    doubts = np.array([trial.probabilities.get(NOT_RICE, 0) for trial in trials if trial.truth != NOT_RICE])
    return _threshold_above(doubts, int(most_refused * len(doubts)))


def thresholds_from(
    needs: Sequence[float], trials: Sequence[Trial], set_on: str, least_not_rice: float = 0
) -> Thresholds:
    """`diagnosed` meets every need, and `not_rice` turns away few of the trials' rice photos."""
    not_rice = max(threshold_for_refused(trials, MOST_RICE_REFUSED), least_not_rice)
    return Thresholds(diagnosed=_rounded_up(max(needs)), not_rice=_rounded_up(not_rice), set_on=set_on)


def _rounded_up(threshold: float) -> float:
    return min(math.ceil(max(threshold, THRESHOLD_FLOOR) * 1000) / 1000, NEVER)


def _threshold_above(values: NDArray[np.float64], allowed: int) -> float:
    """The lowest threshold that at most `allowed` of the values reach."""
    return float(np.sort(values)[-allowed - 1]) + 1e-6 if len(values) > allowed else 0.0


def _would_diagnose(trials: Sequence[Trial]) -> tuple[NDArray[np.float64], NDArray[np.bool_]]:
    named = [(trial, label) for trial in trials if (label := trial.finding(_ALWAYS).label)]
    confidence = np.array([trial.probabilities[label] for trial, label in named])
    return confidence, np.array([label == trial.truth for trial, label in named], bool)


def _share(part: float, whole: int) -> float | None:
    return round(part / whole, 4) if whole else None
