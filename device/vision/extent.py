"""How much of a leaf is no longer green. Only one leaf on plain paper can be outlined well enough to say."""

from collections.abc import Sequence
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from device.vision.preprocess import Pixels

Extent = Literal["slight", "moderate", "severe"]
Mask = NDArray[np.bool_]

# These only word the estimate. They are this project's choice, and no advice or risk rests on them.
MODERATE_FROM, SEVERE_FROM = 0.10, 0.25
NARROWEST = 10  # pixels


def extent_of(leaves: Sequence[Pixels]) -> Extent | None:
    """Of the leaves together, if each can be outlined and both readings come to one word."""
    shares = [affected_shares(pixels) for pixels in leaves]
    if not shares or None in shares:
        return None
    words = {word_for(share) for share in np.array(shares).mean(axis=0).tolist()}
    return words.pop() if len(words) == 1 else None


def affected_shares(pixels: Pixels) -> tuple[float, float] | None:
    """The share of the leaf that is not green, by a strict reading and a loose one."""
    paper = _paper_colour(pixels)
    if paper is None:
        return None
    red, green, blue = (pixels / paper).transpose(2, 0, 1)
    # Leaves, green or dead, hold little blue. Paper and its shadows hold as much as of any colour.
    coloured = (blue < 0.72 * np.maximum(red, green)) | (green < 0.25)
    leaf = _between(coloured, 0) & _between(coloured, 1)
    if (width := _blade_width(leaf)) < NARROWEST or coloured.sum() < 0.8 * leaf.sum():
        return None
    # The rim is part paper, a leaf's shadow is brown and lies beside it, and a young leaf is nearly yellow.
    surely = ((red > 1.1 * green) & (blue < 0.6 * red))[_shrunk(leaf, int(width / 5))]
    perhaps = ((red > green) | ~coloured)[_shrunk(leaf, 1)]
    return (float(surely.mean()), float(perhaps.mean())) if surely.size else None


def _shrunk(mask: Mask, pixels: int) -> Mask:
    for axis in (0, 1) * pixels:
        mask = mask & np.roll(mask, 1, axis) & np.roll(mask, -1, axis)
    return mask


def word_for(share: float) -> Extent:
    return "severe" if share >= SEVERE_FROM else "moderate" if share >= MODERATE_FROM else "slight"


def _paper_colour(pixels: Pixels) -> NDArray[np.float32] | None:
    rim = np.concatenate([pixels[0], pixels[-1], pixels[:, 0], pixels[:, -1]]).astype(np.float32)
    paper: NDArray[np.float32] = np.median(rim, axis=0)
    tints = rim / (paper + 1)
    plain = np.ptp(tints, axis=1) < 0.12
    return paper if paper.min() > max(110, 0.75 * float(paper.max())) and plain.mean() > 0.7 else None


def _between(mask: Mask, axis: int) -> Mask:
    """From each line's first set pixel to its last, which takes in the pale lesions."""
    backwards = np.flip(np.logical_or.accumulate(np.flip(mask, axis), axis), axis)
    return np.logical_or.accumulate(mask, axis) & backwards


def _blade_width(leaf: Mask) -> float:
    """0 unless it is long, with no bulge such as a thumb or a second leaf would make."""
    places = np.argwhere(leaf).astype(np.float32)
    if len(places) < 5 * NARROWEST**2:
        return 0
    places -= places.mean(axis=0)
    across, along = (places @ np.linalg.eigh(places.T @ places)[1]).T
    slices = np.bincount(((along - along.min()) / 4).astype(int)) / 4
    width = float(np.percentile(slices, 70))
    return width if slices.max() < 1.3 * width + 1 and along.std() > 2.5 * across.std() else 0
