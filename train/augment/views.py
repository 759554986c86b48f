"""Chooses how each training photo is shown."""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator

from device.vision.decode import read_photo
from device.vision.preprocess import Pixels
from rules.labels import NOT_RICE
from train.augment.blade import cut_from_field, cut_from_paper, is_all_green
from train.augment.camera import bent, lay_on, reframe, restyle
from train.augment.lesions import SIGNS, drawn_blade, paint_sign
from train.augment.rand_augment import rand_augment
from train.augment.scenery import add_hand, cloth, plain_ground
from train.dataset import Photo
from train.recipe import Augmentation

# About 1 GB for each worker at the most.
CACHED_PHOTOS = 2500


@lru_cache(CACHED_PHOTOS)
def _read(path: Path) -> tuple[Pixels, Pixels | None]:
    photo = np.asarray(read_photo(path))
    return photo, cut_from_paper(photo)


class Views:
    def __init__(self, photos: Sequence[Photo], settings: Augmentation, size: int) -> None:
        self._settings, self._size = settings, size
        self._healthy = [photo.path for photo in photos if photo.label == "healthy"]
        self._fields = [path for path in self._healthy if settings.in_stand and _read(path)[1] is None]
        self._not_rice = [photo.path for photo in photos if photo.label == NOT_RICE]

    def show(self, photo: Photo, rng: Generator) -> Pixels:
        """A view that has the photo's label, though it may show nothing of the photo itself."""
        view = self._compose(photo, rng)
        if rng.random() < self._settings.thumb:
            view = add_hand(view, rng, thumb_only=True)
        if self._settings.rand_augment:
            view = rand_augment(view, self._settings.rand_augment, rng)
        view = cv2.convertScaleAbs(view, alpha=rng.uniform(*self._settings.brightness))
        return restyle(view, rng) if self._settings.restyle else view

    def _compose(self, photo: Photo, rng: Generator) -> Pixels:
        settings = self._settings
        if photo.label == NOT_RICE and rng.random() < settings.empty_scene:
            return self._ground(rng, rice_behind=False)
        if photo.label in SIGNS and rng.random() < settings.painted_sign:
            return self._staged(paint_sign(self._healthy_blade(rng), photo.label, rng), rng)
        pixels, on_paper = _read(photo.path)
        rice = photo.label != NOT_RICE
        if on_paper is not None:
            if rng.random() < settings.leaf_from_paper:
                return self._staged(on_paper, rng, rice_behind=rice)
        elif rng.random() < settings.leaf_from_field and (band := cut_from_field(pixels, rng)) is not None:
            return self._staged(band, rng, rice_behind=rice)
        return self._reframed(pixels, rng)

    def _reframed(self, pixels: Pixels, rng: Generator) -> Pixels:
        settings = self._settings
        zoom = rng.uniform(*settings.zoom)
        return reframe(pixels, self._size, rng, turn=settings.turn, shift=settings.shift, zoom=zoom)

    def _staged(self, blade: Pixels, rng: Generator, *, rice_behind: bool = True) -> Pixels:
        if rng.random() < 0.4:
            blade = bent(blade, rng)
        if rice_behind and self._fields and rng.random() < self._settings.in_stand:
            return self._in_stand(blade, rng)
        length = 0.7 * 3 ** rng.random()
        return lay_on(self._ground(rng, rice_behind=rice_behind), blade, rng, length=length)

    def _in_stand(self, blade: Pixels, rng: Generator) -> Pixels:
        """The leaf, once or a few times, among healthy ones in a field."""
        fields = self._not_rice if self._not_rice and rng.random() < 0.25 else self._fields
        view = self._reframed(_read(fields[rng.integers(len(fields))])[0], rng)
        view = cv2.GaussianBlur(view, (0, 0), rng.uniform(0.2, 1.2))
        length, slim = rng.uniform(0.6, 1.5), rng.uniform(0.55, 1)
        healthy = bent(self._healthy_blade(rng), rng)
        for _ in range(rng.integers(0, 5)):
            view = lay_on(view, healthy, rng, length=length, stray=0.3, slim=slim)
        for _ in range(rng.integers(0, 3) if length < 1 else 0):
            view = lay_on(view, blade, rng, length=length, stray=0.3, slim=slim)
        return lay_on(view, blade, rng, length=length, stray=0.1, slim=slim)

    def _healthy_blade(self, rng: Generator) -> Pixels:
        blade = None
        if self._healthy and rng.random() < 0.7:
            pixels, on_paper = _read(self._healthy[rng.integers(len(self._healthy))])
            blade = cut_from_field(pixels, rng) if on_paper is None else on_paper
        return blade if blade is not None and is_all_green(blade) else drawn_blade(rng)

    def _ground(self, rng: Generator, *, rice_behind: bool) -> Pixels:
        kind = rng.random()
        others = self._healthy if rice_behind and kind < 0.3 else self._not_rice
        if kind < 0.5 and others:
            ground = self._reframed(_read(others[rng.integers(len(others))])[0], rng)
            ground = cv2.GaussianBlur(ground, (0, 0), rng.uniform(0.3, 3))
        else:
            ground = (plain_ground if kind < 0.82 else cloth)(self._size, rng)
        return add_hand(ground, rng) if rng.random() < 0.3 else ground
