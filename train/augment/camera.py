"""Another framing, another light and another camera."""

import cv2
import numpy as np
from numpy.random import Generator

from device.vision.preprocess import Pixels
from train.augment.paint import blend, clouds, shade


def reframe(photo: Pixels, size: int, rng: Generator, *, turn: float, shift: float, zoom: float) -> Pixels:
    """Squash to a square as the box does, then turn, shift, zoom by `zoom` and perhaps mirror."""
    square = cv2.resize(photo, (round(size * max(zoom, 1)),) * 2, interpolation=cv2.INTER_AREA)
    middle = len(square) / 2
    matrix = cv2.getRotationMatrix2D((middle, middle), rng.uniform(-turn, turn), min(zoom, 1))
    matrix[:, 2] += size / 2 - middle + rng.uniform(-shift, shift, 2) * size
    view = cv2.warpAffine(square, matrix, (size, size), borderMode=cv2.BORDER_REFLECT)
    return cv2.flip(view, 1) if rng.random() < 0.5 else view


def bent(blade: Pixels, rng: Generator) -> Pixels:
    height, length = blade.shape[:2]
    sag = rng.uniform(0, 0.2) * length
    columns = np.arange(length, dtype=np.float32)
    drop = (sag * (2 * columns / length - 1) ** 2).astype(np.float32)
    rows = np.arange(round(height + 1.5 * sag), dtype=np.float32)[:, np.newaxis] - drop - np.float32(sag / 2)
    return cv2.remap(blade, np.tile(columns, (len(rows), 1)), rows, cv2.INTER_LINEAR)


def lay_on(
    ground: Pixels, blade: Pixels, rng: Generator, *, length: float, stray: float = 0.07, slim: float = 1
) -> Pixels:
    """Put a blade, `length` frames long and at any angle, about `stray` frames from the ground's middle."""
    size = len(ground)
    scale = length * size / blade.shape[1]
    shape = (round(length * size), max(4, round(len(blade) * scale * slim * rng.uniform(0.75, 1.35))))
    blade = cv2.resize(blade, shape, interpolation=cv2.INTER_AREA if scale < 0.7 else cv2.INTER_LINEAR)
    matrix = cv2.getRotationMatrix2D((shape[0] / 2, shape[1] / 2), rng.uniform(0, 360), 1)
    matrix[:, 2] += size / 2 - np.array(shape) / 2 + rng.normal(0, stray, 2) * size
    placed = cv2.warpAffine(blade, matrix, (size, size))
    alpha = placed[..., 3] / np.float32(255)
    if rng.random() < 0.5:
        shadow = cv2.blur(np.roll(alpha, rng.integers(-8, 9, 2), (0, 1)), (9, 9))
        ground = shade(ground, 1 - rng.uniform(0.1, 0.5) * shadow)
    return blend(ground, cv2.cvtColor(placed, cv2.COLOR_RGBA2RGB), alpha)


def restyle(view: Pixels, rng: Generator) -> Pixels:
    """Hue moves only a little, since yellowing is a sign."""
    hue, saturation = rng.normal(0, 0.07), np.exp(rng.normal(-0.08, 0.22))
    grey = np.full((3, 3), 1 / 3)
    swirl = np.array([[0, -1, 1], [1, 0, -1], [-1, 1, 0]]) / np.sqrt(3)
    colour = grey + saturation * (np.cos(hue) * (np.eye(3) - grey) + np.sin(hue) * swirl)
    view = cv2.transform(view, colour * np.exp(rng.normal(0, 0.05, (3, 1))))
    tones = np.linspace(0, 1, 256) ** np.exp(rng.normal(0, 0.22))
    tones = (tones - 0.45) * np.exp(rng.normal(-0.03, 0.15)) + 0.45 + rng.normal(0, 0.04)
    view = cv2.LUT(view, np.clip(tones * 255, 0, 255).astype(np.uint8))
    if rng.random() < 0.3:
        view = shade(view, 0.65 + 0.6 * clouds(view.shape, (3, 3), rng))
    if rng.random() < 0.5:  # Below 1 this softens, above it sharpens.
        detail = rng.uniform(0, 2.2)
        view = cv2.addWeighted(
            view, detail, cv2.GaussianBlur(view, (0, 0), rng.uniform(0.6, 1.3)), 1 - detail, 0
        )
    if rng.random() < 0.2:
        view = shade(view, 1 + (rng.random(view.shape[:2], np.float32) - 0.5) * rng.uniform(0.03, 0.2))
    if rng.random() < 0.4:
        _, packed = cv2.imencode(
            ".jpg", view[..., ::-1], [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(35, 95))]
        )
        view = cv2.imdecode(packed, cv2.IMREAD_COLOR)[..., ::-1]
    return view
