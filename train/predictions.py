"""What a run's float model, or a bundle through the device's code, says of labelled photos."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np

from device.vision.classifier import Classifier, Sighting
from device.vision.layers import Floats
from device.vision.scoring import Trial
from train.dataset import Photo, open_photo
from train.progress import track
from train.run import PREDICTIONS_FILE, load_arrays, save_arrays

Trials = Mapping[Photo, Trial]


@dataclass(frozen=True)
class Predictions:
    photos: Sequence[Photo]
    labels: Sequence[str]
    probabilities: Floats

    def trials(self) -> Trials:
        return {
            photo: Trial(photo.label, dict(zip(self.labels, shares, strict=True)))
            for photo, shares in zip(self.photos, self.probabilities.tolist(), strict=True)
        }

    def save(self, folder: Path) -> None:
        table = np.array([[str(p.path), p.label, p.source, p.group, p.split] for p in self.photos])
        save_arrays(folder / PREDICTIONS_FILE, [table, np.array(self.labels), self.probabilities])

    @classmethod
    def load(cls, folder: Path) -> Self:
        table, labels, probabilities = load_arrays(folder / PREDICTIONS_FILE)
        photos = [Photo(Path(path), *rest) for path, *rest in table.tolist()]
        return cls(photos, labels.tolist(), probabilities.astype(np.float32))


def sightings(classifier: Classifier, photos: Sequence[Photo]) -> Iterator[Sighting]:
    for photo in track(photos, "Running the bundle"):
        yield classifier.look(open_photo(photo))


def bundle_trials(classifier: Classifier, photos: Sequence[Photo]) -> Trials:
    return {
        photo: Trial(photo.label, seen.probabilities, spoilt=seen.fault is not None)
        for photo, seen in zip(photos, sightings(classifier, photos), strict=True)
    }


def by_source(trials: Trials) -> dict[str, list[Trial]]:
    sources = defaultdict(list)
    for photo, trial in trials.items():
        sources[photo.source].append(trial)
    return dict(sorted(sources.items()))
