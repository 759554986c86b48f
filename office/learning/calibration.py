"""Sets how sure a refit may be, from its mistakes on cases and labels that it was not taught.

It softens the layer rather than raise the threshold. That comes to the same, but probabilities then keep
their meaning from place to place, and taught and untaught labels can each have their own bar.
"""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from device.vision.bundle import NEVER, Thresholds
from device.vision.layers import LocalLayer
from device.vision.scoring import Trial, score, threshold_for_wrong, thresholds_from
from office.learning.lessons import Lesson
from office.learning.refit import Refit
from office.review import ENOUGH_A_LABEL
from rules.labels import LABELS, NOT_RICE

THRESHOLD = 0.95
# The promise is 85%. The rest is margin for a bar set on so few cases.
LEAST_RIGHT = 0.90
# An untaught problem may be misnamed 5% of the time, as a taught label or as another untaught one.
MOST_CALLED_TAUGHT, MOST_CALLED_UNTAUGHT = 0.045, 0.005
MOST_OUTSIDERS_DIAGNOSED = 0.03
# Fewer labels than this say too little of how alike the next will be.
LABELS_FOR_FULL_BOLDNESS = 4
HALVINGS = 8

Shares = Mapping[str, float]


@dataclass(frozen=True)
class Calibrated:
    layer: LocalLayer
    thresholds: Thresholds
    held_out: list[Trial]


def calibrate(refit: Refit, lessons: Sequence[Lesson], least_not_rice: float) -> Calibrated:
    taught = {lesson.label for lesson in lessons} & set(LABELS)
    untaught = set(LABELS) - taught
    held_out, strangers = refit.cross_validate(lessons), refit.as_if_untaught(lessons)
    remembered = refit.on_remembered(lessons)
    outsiders = [[t for t in remembered if t.truth == name] for name in set(refit.labels) - set(LABELS)]
    rice = Counter(lesson.label for lesson in lessons if lesson.label != NOT_RICE)
    # With one label, the place alone would name the disease.
    threshold = THRESHOLD if len(rice) > 1 else NEVER
    set_on = f"cross-validation on {len(lessons)} local cases"
    thresholds = thresholds_from([threshold], held_out, set_on, least_not_rice)

    def few_wrong(trials: Sequence[Trial], shares: Shares, most_wrong: float) -> bool:
        named = _softened([trial for trial in trials if trial.guess in shares], shares)
        return threshold_for_wrong(named, most_wrong, len(trials)) <= threshold

    def safe(shares: Shares, most_misnamed: float) -> bool:
        named = _softened([trial for trial in held_out if trial.guess in shares], shares)
        right = score(named, thresholds).right
        return (
            (right is None or right >= LEAST_RIGHT)
            and few_wrong(strangers, shares, most_misnamed)
            and all(few_wrong(trials, shares, MOST_OUTSIDERS_DIAGNOSED / 2) for trials in outsiders)
        )

    shares = _boldest(taught, lambda shares: safe(shares, MOST_CALLED_TAUGHT), _ceiling(rice.values()))
    shares |= _boldest(untaught, lambda shares: safe(shares, MOST_CALLED_UNTAUGHT))
    layer = refit.fit(lessons)
    boldness = layer.boldness * np.array([shares.get(label, 1) for label in refit.labels], np.float32)
    return Calibrated(replace(layer, boldness=boldness), thresholds, _softened(held_out, shares))


def _ceiling(cases_a_label: Iterable[int]) -> float:
    """A half with one label too few, and a third with two. A label with few cases counts for part of one."""
    labels = sum(min(1, cases / ENOUGH_A_LABEL) for cases in cases_a_label)
    return 1 / (1 + max(0, LABELS_FOR_FULL_BOLDNESS - labels))


def _boldest(
    labels: Collection[str], is_safe: Callable[[Shares], bool], ceiling: float = 1
) -> dict[str, float]:
    """The largest safe share of the labels' boldness, found by halving."""
    share = 2.0**-HALVINGS
    for halving in range(1, HALVINGS + 1):
        bolder = share + 2.0**-halving
        if bolder <= ceiling and is_safe(dict.fromkeys(labels, bolder)):
            share = bolder
    return dict.fromkeys(labels, share)


def _softened(trials: Sequence[Trial], shares: Shares) -> list[Trial]:
    """As if each trial's logits had been multiplied by its first guess's share."""
    softened = []
    for trial in trials:
        share = shares.get(trial.guess, 1)
        odds = {label: probability**share for label, probability in trial.probabilities.items()}
        total = sum(odds.values())
        softened.append(Trial(trial.truth, {label: odd / total for label, odd in odds.items()}))
    return softened
