"""How often the affected share of a leaf is worded, and how often rightly.

python -m benchmarks.extent DATA

No public photo has its lesions outlined, so the known shares are patches painted on healthy leaves.
"""

import sys
from collections import Counter
from pathlib import Path

import numpy as np

from device.vision.extent import extent_of, word_for
from device.vision.preprocess import Pixels
from rules.labels import NOT_RICE
from train.augment.blade import leaf_on_paper
from train.augment.lesions import DARK_BROWN, RUST, STRAW
from train.augment.paint import clouds, near, tint
from train.augment.scenery import add_hand
from train.dataset import load_photos, load_pixels


def painted(healthy: Pixels, rng: np.random.Generator) -> tuple[Pixels, str]:
    leaf, share = leaf_on_paper(healthy) > 0, rng.uniform(0.01, 0.45)
    noise = clouds(healthy.shape, (30, 30), rng)
    patches = leaf & (noise < np.quantile(noise[leaf], share))
    colour = near((DARK_BROWN, RUST, STRAW)[rng.integers(3)], rng)
    return tint(healthy, colour, patches), word_for(share)


def main(data: Path, split: str = "test") -> None:
    photos = [
        p for p in load_photos(data) if p.label != NOT_RICE and (p.split == "test") == (split == "test")
    ]
    pixels, rng = load_pixels(photos, 224), np.random.default_rng(0)
    words = [extent_of([one]) for one in pixels]
    for source in sorted({photo.source for photo in photos}):
        print(source, Counter(word for word, p in zip(words, photos, strict=True) if p.source == source))
    print("healthy", Counter(word for word, p in zip(words, photos, strict=True) if p.label == "healthy"))

    clean = [
        one for one, p in zip(pixels, photos, strict=True) if (p.label, p.source) == ("healthy", "riceleafs")
    ]
    known = [painted(one, rng) for one in clean * 5 if leaf_on_paper(one).any()]
    held = [(add_hand(one, rng, thumb_only=True), truth) for one, truth in known]
    for name, cases in (("painted", known), ("painted, with a drawn thumb", held)):
        said = [word == truth for one, truth in cases if (word := extent_of([one]))]
        print(f"{name}: {len(said)} of {len(cases)} worded, {sum(said)} rightly")


if __name__ == "__main__":
    main(Path(sys.argv[1]), *sys.argv[2:])
