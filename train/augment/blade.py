"""Cuts the leaf out of a photo, as a blade: RGBA pixels with the leaf lying left to right."""

import cv2
import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from device.vision.preprocess import Pixels

SKETCH_SIDE = 96
PAPER_ROUGHNESS = 3
CANOPY_ROUGHNESS = 42


def cut_from_paper(photo: Pixels) -> Pixels | None:
    """The leaf of a photo taken on a plain, pale ground; None for any other photo."""
    sketch = _sketch(photo)
    paper = cv2.erode(255 - leaf_on_paper(sketch), np.ones((5, 5), np.uint8)) > 0
    if not 0.25 < paper.mean() < 0.98 or np.median(_roughness(sketch)[paper]) > PAPER_ROUGHNESS:
        return None
    contours, _ = cv2.findContours(leaf_on_paper(photo), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    outline = max(contours, key=cv2.contourArea)
    # Filling the outline keeps the pale lesions inside it.
    alpha = cv2.drawContours(np.zeros(photo.shape[:2], np.uint8), [outline], -1, (255,), cv2.FILLED)
    centre, (length, width), angle = cv2.minAreaRect(outline)
    if length < width:
        length, width, angle = width, length, angle + 90
    if width < 4 or length < 40:
        return None
    alpha = cv2.blur(cv2.erode(alpha, np.ones((2, 2), np.uint8)), (2, 2))
    return _lay_flat(np.dstack([photo, alpha]), (centre[0], centre[1]), angle, length, width + 2)


def cut_from_field(photo: Pixels, rng: Generator) -> Pixels | None:
    """A leaf-shaped band along the close-up's veins, through its brownest part; None for a canopy."""
    height, width = photo.shape[:2]
    side = min(height, width)
    square = photo[(height - side) // 2 :, (width - side) // 2 :][:side, :side]
    sketch = _sketch(square).astype(np.float32)
    bell = cv2.getGaussianKernel(SKETCH_SIDE, SKETCH_SIDE / 5)
    middle = (bell @ bell.T).astype(np.float32)
    dx, dy = (cv2.Scharr(sketch[..., 0], cv2.CV_32F, *order) for order in ((1, 0), (0, 1)))
    xx, yy, xy = ((middle * product).sum() for product in (dx * dx, dy * dy, dx * dy))
    one_way = np.hypot(xx - yy, 2 * xy) > 0.45 * (xx + yy)
    if not one_way or (_roughness(sketch) * middle).sum() > CANOPY_ROUGHNESS:
        return None
    angle = float(np.degrees(np.arctan2(2 * xy, xx - yy)) / 2 + 90)
    brown = cv2.GaussianBlur(sketch[..., 0] - sketch[..., 1], (0, 0), 2)
    x, y = cv2.minMaxLoc(cv2.GaussianBlur(np.maximum(brown - np.median(brown), 0) ** 2, (0, 0), 4) * middle)[
        3
    ]
    centre = ((width - side) / 2 + x * side / SKETCH_SIDE, (height - side) / 2 + y * side / SKETCH_SIDE)
    opaque = np.dstack([photo, np.full((height, width), 255, np.uint8)])
    band = _lay_flat(opaque, centre, angle, side * 1.3, side * rng.uniform(0.18, 0.36))
    band[..., 3] = np.minimum(band[..., 3], leaf_shape(band.shape[1], band.shape[0], rng))
    return band


def is_all_green(blade: Pixels) -> bool:
    """A band that has caught some paper or soil would pass for a lesion."""
    red, green, blue, alpha = blade[::3, ::3].reshape(-1, 4).T
    return bool(((green > red) & (blue < 0.85 * green))[alpha > 127].mean() > 0.85)


def leaf_shape(length: int, width: int, rng: Generator) -> Pixels:
    """The mask of a piece of leaf that narrows towards its tip."""
    half = width / 2 * (1 - rng.uniform(0.1, 1) * np.linspace(0, 1, length) ** rng.uniform(3, 6))
    across = np.abs(np.arange(width) - width / 2 + 0.5)[:, np.newaxis]
    return (np.clip(half - across, 0, 1) * 255).astype(np.uint8)


def _sketch(photo: Pixels) -> Pixels:
    return cv2.resize(photo, (SKETCH_SIDE, SKETCH_SIDE), interpolation=cv2.INTER_AREA)


def _roughness(sketch: NDArray[np.generic]) -> NDArray[np.float32]:
    return np.abs(cv2.Laplacian(sketch[..., 1], cv2.CV_32F))


def leaf_on_paper(photo: Pixels) -> Pixels:
    """Leaves, green or dead, hold little blue; paper and its shadows hold as much as of any colour."""
    red, green, blue = cv2.split(photo)
    warm = cv2.max(red, green)
    leaf = (blue < warm * np.float32(0.72)) | (warm < 60)
    return cv2.morphologyEx(leaf.astype(np.uint8) * 255, cv2.MORPH_CLOSE, np.ones((3, 3), np.uint8))


def _lay_flat(rgba: Pixels, centre: tuple[float, float], angle: float, length: float, width: float) -> Pixels:
    matrix = cv2.getRotationMatrix2D(centre, angle, 1)
    matrix[:, 2] += (length / 2 - centre[0], width / 2 - centre[1])
    return cv2.warpAffine(rgba, matrix, (round(length), round(width)))
