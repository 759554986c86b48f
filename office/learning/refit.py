"""Refits the last layer on local cases, and tries each refit on cases that it was not taught."""

from collections import Counter
from collections.abc import Sequence

from device.vision.layers import Floats, Layer, LocalLayer
from device.vision.memory import Memory
from device.vision.ridge import Examples, Ridge
from device.vision.scoring import Trial
from office.learning.lessons import Lesson

CASE_WEIGHT = 40.0
# Past this many cases a label weighs no more, or the place would crowd out what it has not seen.
FULL_LABEL = 30
FOLDS = 10


class Refit:
    def __init__(self, memory: Memory, labels: Sequence[str]) -> None:
        self._memory, self.labels, self._ridge = memory, labels, Ridge(memory, labels)

    def fit(self, lessons: Sequence[Lesson]) -> LocalLayer:
        return self._ridge.fit_local(_weighted(lessons))

    def cross_validate(self, lessons: Sequence[Lesson]) -> list[Trial]:
        """Each case is judged by a layer that saw none of its photos."""
        dealt = sorted(lessons, key=lambda lesson: lesson.label)
        trials = []
        for fold in range(min(FOLDS, len(dealt))):
            others = [lesson for place, lesson in enumerate(dealt) if place % FOLDS != fold]
            trials += try_on(self.fit(others), self.labels, dealt[fold::FOLDS])
        return trials

    def as_if_untaught(self, lessons: Sequence[Lesson]) -> list[Trial]:
        """Each label is judged by a layer that was taught all the others, as a new disease would be."""
        trials = []
        for label in sorted({lesson.label for lesson in lessons}):
            layer = self.fit([lesson for lesson in lessons if lesson.label != label])
            trials += try_on(layer, self.labels, [lesson for lesson in lessons if lesson.label == label])
        return trials

    def on_remembered(self, lessons: Sequence[Lesson]) -> list[Trial]:
        readings = self._ridge.leave_one_out(_weighted(lessons))
        rows = zip(self._memory.labels, self.fit(lessons).weigh(readings), strict=True)
        return [_trial(truth, self.labels, shares) for truth, shares in rows]


def try_on(layer: Layer, labels: Sequence[str], lessons: Sequence[Lesson]) -> list[Trial]:
    """A trial for each photo, since a box may be shown a single leaf."""
    return [
        _trial(lesson.label, labels, shares)
        for lesson in lessons
        for shares in layer.probabilities(lesson.embeddings)
    ]


def _trial(truth: str, labels: Sequence[str], shares: Floats) -> Trial:
    return Trial(truth, dict(zip(labels, shares.tolist(), strict=True)))


def _weighted(lessons: Sequence[Lesson]) -> list[Examples]:
    cases = Counter(lesson.label for lesson in lessons)
    return [
        Examples(lesson.embeddings, lesson.label, CASE_WEIGHT * min(1, FULL_LABEL / cases[lesson.label]))
        for lesson in lessons
    ]
