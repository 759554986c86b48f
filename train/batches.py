"""Augmented batches, made in worker processes. Each depends only on the seed and its place in the run."""

import multiprocessing
import os
import threading
from collections import Counter, deque
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ProcessPoolExecutor
from typing import Self

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image

from device.vision.layers import Floats
from device.vision.memory import MEMORY_PHOTOS
from device.vision.preprocess import Pixels
from train.augment.views import Views
from train.dataset import Photo, open_photo
from train.recipe import Phase, Recipe

_worker: tuple[Sequence[Photo], Views]


def _start_worker(photos: Sequence[Photo], views: Views) -> None:
    global _worker
    _worker = photos, views
    cv2.setNumThreads(0)
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _show(chosen: Sequence[int], seed: Sequence[int]) -> Pixels:
    photos, views = _worker
    rng = np.random.default_rng(seed)
    return np.stack([views.show(photos[index], rng) for index in chosen])


def sampling_odds(photos: Sequence[Photo]) -> NDArray[np.float64]:
    """Labels, and the sources within a label, are drawn by the square root of their size."""
    cells = Counter((photo.label, photo.source) for photo in photos)
    labels = Counter(photo.label for photo in photos)
    odds = np.array([1 / cells[p.label, p.source] ** 0.5 for p in photos])
    for label, count in labels.items():
        members = np.array([photo.label == label for photo in photos])
        odds[members] *= count**0.5 / odds[members].sum()
    return odds / odds.sum()  # type: ignore[no-any-return]


def to_remember(photos: Sequence[Photo], recipe: Recipe) -> tuple[list[Photo], list[Image.Image]]:
    """The photos of a bundle's memory, spread over the labels and sources, and the pictures to remember.

    Every second one is shown as in training, or the last layer would learn each source's look again.
    """
    count, rng = min(MEMORY_PHOTOS, len(photos)), np.random.default_rng(0)
    drawn = rng.choice(len(photos), count, replace=False, p=sampling_odds(photos))
    chosen = [photos[index] for index in drawn.tolist()]
    views = Views(photos, recipe.augmentation, round(recipe.input_size * recipe.second_zoom))
    return chosen, [
        Image.fromarray(views.show(photo, rng)) if place % 2 else open_photo(photo)
        for place, photo in enumerate(chosen)
    ]


class Batches:
    def __init__(
        self, photos: Sequence[Photo], targets: NDArray[np.intp], recipe: Recipe, phase: Phase, workers: int
    ) -> None:
        self._size = min(recipe.batch_size, len(photos))
        self.per_epoch = len(photos) // self._size
        self._ahead = 3 * workers
        counts = np.bincount(targets)
        self._one_hot = np.eye(len(counts), dtype=np.float32)[targets]
        balanced = len(targets) / (len(counts) * counts[targets])
        self._weights = (balanced if recipe.balance == "class_weights" else np.ones(len(targets))).astype(
            np.float32
        )
        self._odds = sampling_odds(photos) if recipe.balance == "sampling" else None
        settings = recipe.augmentation
        if phase.rand_augment is not None:
            settings = settings.model_copy(update={"rand_augment": phase.rand_augment})
        views = Views(photos, settings, phase.input_size or recipe.input_size)
        # A fork would copy the backend's threads in an unknown state.
        self._pool = ProcessPoolExecutor(
            workers, multiprocessing.get_context("spawn"), _start_worker, (photos, views)
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._pool.shutdown(cancel_futures=True)

    def epoch(self, seed: tuple[int, ...]) -> Iterator[tuple[Pixels, Floats, Floats]]:
        rng = np.random.default_rng(seed)
        shape = (self.per_epoch, self._size)
        order = rng.choice(len(self._weights), shape, replace=self._odds is not None, p=self._odds)
        waiting: deque[Future[Pixels]] = deque()
        for step, chosen in enumerate(order):
            for later in range(step + len(waiting), min(step + self._ahead, self.per_epoch)):
                waiting.append(self._pool.submit(_show, order[later].tolist(), (*seed, later + 1)))
            yield waiting.popleft().result(), self._one_hot[chosen], self._weights[chosen]
