"""Paints each disease's textbook sign on a healthy blade, so that only the sign differs."""

from collections.abc import Callable, Sequence

import cv2
import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from device.vision.preprocess import Pixels
from train.augment.blade import leaf_shape
from train.augment.paint import Colour, clouds, near, tint

LENGTH = 512
DARK_BROWN, RUST, STRAW, ASH = (75, 40, 25), (140, 75, 35), (205, 180, 125), (200, 195, 175)
YELLOW, ORANGE, WHITE, SOOT = (195, 185, 55), (215, 145, 40), (225, 225, 200), (35, 28, 25)
LIME = (140, 190, 70)
# A leaf with many of these spots often yellows as well.
SPOTTED = ("blast", "brown_spot", "narrow_brown_spot")


def drawn_blade(rng: Generator) -> Pixels:
    width = int(rng.integers(36, 90))
    green = rng.uniform(80, 190)
    colour = green * np.array([rng.uniform(0.45, 0.82), 1, rng.uniform(0.1, 0.55)])
    veins = 1 + rng.normal(0, rng.uniform(0.01, 0.06), (width, 1))
    veins[width // 2 - 1 : width // 2 + 1] *= rng.uniform(0.8, 1.25)
    veins[: width // 2] *= rng.uniform(0.85, 1.1)
    light = veins * (0.8 + 0.4 * clouds((width, LENGTH), (2, 5), rng))
    rgb = np.clip(light[..., np.newaxis] * colour, 0, 255).astype(np.uint8)
    return np.dstack([rgb, leaf_shape(LENGTH, width, rng)])


def paint_sign(healthy: Pixels, label: str, rng: Generator) -> Pixels:
    height = max(8, round(healthy.shape[0] * LENGTH / healthy.shape[1]))
    blade = cv2.resize(healthy, (LENGTH, height))
    leaf = _Leaf(blade, rng)
    if rng.random() < 0.5:  # Leaves of any label may be pale or bright, so their green must tell nothing.
        leaf.wash(rng.uniform(0.1, 0.6) + 0.3 * leaf.noise(3, 3), LIME)
    if label in SPOTTED and rng.random() < 0.35:
        leaf.wash(leaf.along * rng.uniform(0.3, 1.2) + 0.6 * leaf.noise(4, 5), YELLOW)
    SIGNS[label](leaf, rng)
    return np.dstack([leaf.rgb, blade[..., 3]])


class _Leaf:
    """A blade in its own measure: `along` runs from 0 to 1, `across` from -1 to 1 between the edges."""

    def __init__(self, blade: Pixels, rng: Generator) -> None:
        self.rgb, self._rng = np.ascontiguousarray(blade[..., :3]), rng
        inside = (blade[..., 3] > 127).astype(np.float32)
        rows = np.arange(len(blade), dtype=np.float32)[:, np.newaxis]
        self._widths = np.maximum(inside.sum(axis=0), 1)
        self._middles = (inside * rows).sum(axis=0) / self._widths
        self.width = float(np.percentile(self._widths, 75))
        self.along = np.linspace(0, 1, LENGTH, dtype=np.float32)[np.newaxis]
        self.across = (rows - self._middles) / self._widths * 2

    def noise(self, rows: int, columns: int) -> NDArray[np.float32]:
        return clouds(self.rgb.shape[:2], (rows, columns), self._rng) - 0.5

    def wash(self, amount: NDArray[np.floating], colour: Colour) -> None:
        mottled = np.clip(amount, 0, 1) * (self._rng.uniform(0.7, 1) + 0.4 * self.noise(24, 40))
        self.rgb = tint(self.rgb, near(colour, self._rng), mottled)

    def spots(
        self, count: int, size: tuple[float, float], rings: Sequence[tuple[float, Colour]], pointed: float = 0
    ) -> None:
        """`size` is half a spot's length and width, in leaf widths; `rings` run from the outside in."""
        rng = self._rng
        columns = rng.integers(LENGTH // 8, LENGTH * 7 // 8, count)
        rows = self._middles[columns] + rng.uniform(-0.4, 0.4, count) * self._widths[columns]
        turn = np.linspace(0, 2 * np.pi, 16, endpoint=False)
        outline = np.stack([np.cos(turn), np.sin(turn) * np.abs(np.sin(turn)) ** pointed], axis=1)
        shapes = outline * size * self.width * rng.uniform(0.45, 1.2, (count, 1, 1))
        shapes *= rng.normal(1, 0.09, shapes.shape)
        for scale, colour in rings:
            mask = np.zeros(self.rgb.shape[:2], np.uint8)
            for corners in (
                shapes * rng.normal(scale, 0.08 * scale, shapes.shape)
                + np.stack([columns, rows], axis=1)[:, np.newaxis]
            ):
                cv2.fillPoly(mask, [(corners * 8).astype(np.int32)], (255,), cv2.LINE_AA, shift=3)
            halo = scale > 1
            soft = cv2.GaussianBlur(mask, (0, 0), 2.5 if halo else rng.uniform(0.4, 0.8 + 6 * size[1]))
            self.wash(soft * np.float32((rng.uniform(0, 0.7) if halo else 1) / 255), colour)


def _blast(leaf: _Leaf, rng: Generator) -> None:
    size = (rng.uniform(0.3, 1.2), rng.uniform(0.09, 0.28))
    rim = RUST if rng.random() < 0.6 else DARK_BROWN
    rings = [(1.35, YELLOW), (1, rim), (rng.uniform(0.5, 0.78), ASH if rng.random() < 0.7 else STRAW)]
    if rng.random() < 0.3:  # Young lesions are small, and come in numbers.
        leaf.spots(int(rng.integers(2, 12)), (size[0] / 2.5, size[1] / 2.5), rings, pointed=1)
    leaf.spots(int(rng.integers(1, 6)), size, rings, pointed=rng.uniform(0.8, 2.5))


def _brown_spot(leaf: _Leaf, rng: Generator) -> None:
    radius = rng.uniform(0.035, 0.12)
    rings = [(1.9, YELLOW), (1, DARK_BROWN if rng.random() < 0.6 else RUST), (rng.uniform(0.01, 0.35), RUST)]
    leaf.spots(int(np.exp(rng.uniform(1, 4.2))), (radius * rng.uniform(1.1, 2), radius), rings)


def _narrow_brown_spot(leaf: _Leaf, rng: Generator) -> None:
    size = (rng.uniform(0.15, 0.4), rng.uniform(0.012, 0.028))
    leaf.spots(int(rng.integers(15, 80)), size, [(1.5, YELLOW), (1, RUST)])


def _leaf_smut(leaf: _Leaf, rng: Generator) -> None:
    leaf.wash(np.full_like(leaf.across, rng.uniform(0, 0.5)), YELLOW)
    leaf.spots(int(rng.integers(60, 160)), (rng.uniform(0.03, 0.07), 0.02), [(1, SOOT)])


def _hispa(leaf: _Leaf, rng: Generator) -> None:
    leaf.spots(int(rng.integers(3, 20)), (rng.uniform(0.4, 1.4), rng.uniform(0.015, 0.05)), [(1, WHITE)])
    if rng.random() < 0.5:  # Where the streaks run together, or a grub has mined the leaf.
        patch = (
            1 - np.abs(leaf.along - rng.uniform(0.3, 0.8)) / rng.uniform(0.1, 0.35) + 1.5 * leaf.noise(20, 4)
        )
        inside = 0.7 - np.abs(leaf.across + rng.uniform(-0.3, 0.3)) + leaf.noise(20, 5)
        leaf.wash(np.minimum(patch, inside) * 8, WHITE)


def _blight(leaf: _Leaf, rng: Generator) -> None:
    both_edges, stripe = np.abs(leaf.across), 1 - 2 * np.abs(leaf.across - rng.uniform(-0.6, 0.6))
    from_edge = (both_edges, leaf.across, stripe)[rng.choice(3, p=(0.35, 0.45, 0.2))]
    reach = rng.uniform(0.6, 2) * (leaf.along - rng.uniform(0, 0.4))
    dead = from_edge - 1 + reach + 0.45 * leaf.noise(2, 28) + 0.25 * leaf.noise(12, 4)
    leaf.wash((dead + rng.uniform(0.05, 0.35)) * 4, YELLOW)
    leaf.wash(dead * 12, STRAW if rng.random() < 0.7 else ASH)
    leaf.wash((dead > 0) * (rng.uniform(0, 0.25) + 0.6 * leaf.noise(25, 5)), RUST)


def _scald(leaf: _Leaf, rng: Generator) -> None:
    dead = leaf.along - rng.uniform(0.3, 0.6) + rng.uniform(-0.1, 0.1) * leaf.across**2
    dead = dead + rng.uniform(-0.08, 0.08) * leaf.across + 0.04 * leaf.noise(6, 10)
    leaf.wash((dead + 0.05) * 15, YELLOW)
    leaf.wash(dead * 90, STRAW)
    bands = np.sin(dead * rng.uniform(40, 150) + 9 * leaf.noise(3, 14))
    front = 0.5 * np.exp(-np.abs(dead) * 25)
    leaf.wash(
        (dead > 0) * (rng.uniform(0.1, 0.5) + rng.uniform(0.05, 0.35) * bands + front),
        RUST if rng.random() < 0.6 else DARK_BROWN,
    )


def _sheath_blight(leaf: _Leaf, rng: Generator) -> None:
    blotches = leaf.noise(3, int(rng.integers(8, 20))) + 0.25 * leaf.noise(10, 50) - rng.uniform(-0.1, 0.15)
    blotches = blotches - np.maximum(np.abs(leaf.along - 0.5) - rng.uniform(0.1, 0.35), 0) * 5
    leaf.wash((blotches + rng.uniform(0.05, 0.12)) * 25, RUST if rng.random() < 0.5 else DARK_BROWN)
    leaf.wash(blotches * 25, ASH if rng.random() < 0.6 else STRAW)


def _tungro(leaf: _Leaf, rng: Generator) -> None:
    faded = (leaf.along + rng.uniform(-0.2, 0.4)) * 2 + 0.9 * leaf.noise(16, 3)
    leaf.wash(faded, YELLOW)
    leaf.wash((faded - 0.5) * rng.uniform(0.4, 1), ORANGE)


SIGNS: dict[str, Callable[[_Leaf, Generator], None]] = {
    "bacterial_leaf_blight": _blight,
    "blast": _blast,
    "brown_spot": _brown_spot,
    "leaf_smut": _leaf_smut,
    "tungro": _tungro,
    "leaf_scald": _scald,
    "narrow_brown_spot": _narrow_brown_spot,
    "sheath_blight": _sheath_blight,
    "hispa": _hispa,
    "healthy": lambda leaf, rng: None,
}
