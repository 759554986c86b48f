"""Labelled local cases, as the backbone sees them."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from device.vision.classifier import Classifier, Sighting
from device.vision.decode import PhotoError, find_photos, read_photo
from device.vision.finding import usable
from device.vision.layers import Floats
from rules.labels import parse_class

# Keeps a refit under a minute, however many cases the office holds.
MOST_PHOTOS_A_LABEL = 250
KEY_LENGTH = 6


class LearningError(ValueError):
    """The photos cannot be learnt from."""


@dataclass(frozen=True)
class Case:
    label: str
    photos: Sequence[Path]
    # Nobody can mend a photo in the office's store, so a lost or damaged one is passed over.
    stored: bool = False


@dataclass(frozen=True)
class Lesson:
    label: str
    embeddings: Floats  # a row for each photo
    key: str  # the same for the same label and photos


def folder_cases(root: Path) -> list[Case]:
    """Each photo in a class folder is a case, and so is each folder in it."""
    cases: dict[tuple[str, Path], list[Path]] = defaultdict(list)
    for photo in find_photos(root):
        folder, *rest = photo.relative_to(root).parts
        if not rest:
            raise LearningError(f"{photo} lies in no class folder")
        try:
            cases[parse_class(folder), Path(folder, rest[0])].append(photo)
        except ValueError as error:
            raise LearningError(f"{root / folder}: {error}") from None
    return [Case(label, photos) for (label, _), photos in cases.items()]


def study(cases: Iterable[Case], classifier: Classifier) -> list[Lesson]:
    """Earlier cases come first to a label's share. Copies teach nothing, nor do a case's missed shots."""
    lessons, known = [], set[bytes]()
    taken: Counter[str] = Counter()
    for case in cases:
        if taken[case.label] >= MOST_PHOTOS_A_LABEL:
            continue
        views = dict(_new_views(case, classifier, known))
        if leaves := usable(list(views.values()), classifier.bundle.about.thresholds):
            taken[case.label] += len(leaves)
            key = hashlib.sha256(min(views) + case.label.encode()).hexdigest()[:KEY_LENGTH]
            lessons.append(Lesson(case.label, np.stack([leaf.embedding for leaf in leaves]), key))
    return sorted(lessons, key=lambda lesson: lesson.key)


def missed_shots(photos: Sequence[Path], classifier: Classifier) -> set[Path]:
    """Those of a case's photos that are spoilt or show no rice, if it has better ones."""
    seen = {}
    for path in photos if len(photos) > 1 else ():
        with suppress(PhotoError):
            seen[path] = classifier.look(read_photo(path))
    leaves = set(map(id, usable(list(seen.values()), classifier.bundle.about.thresholds)))
    return {path for path, sighting in seen.items() if leaves and id(sighting) not in leaves}


def _new_views(case: Case, classifier: Classifier, known: set[bytes]) -> Iterator[tuple[bytes, Sighting]]:
    for path in case.photos[:MOST_PHOTOS_A_LABEL]:
        try:
            photo = read_photo(path)
        except PhotoError as error:
            if case.stored:
                continue
            raise LearningError(f"{path}: {error}") from error
        if (digest := hashlib.sha256(photo.tobytes()).digest()) not in known:
            known.add(digest)
            yield digest, classifier.look(photo)
