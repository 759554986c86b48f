"""What 20 local photos a label do for a bundle that was trained without their source.

python -m benchmarks.learning DATA BUNDLE SOURCE [val]

Each figure is a mean over twenty draws of the photos, through the bundle that `dhan-office learn` saves.
With `val`, no `test` photo is used, so that it is safe to tune on.
"""

import random
import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path
from statistics import fmean

from device.vision.bundle import Bundle
from device.vision.classifier import Classifier
from device.vision.scoring import Scores, Trial, score
from office.learning.job import learn
from office.learning.lessons import Case
from rules.labels import LABELS
from train.dataset import Photo, in_split, load_photos, without_sources
from train.predictions import sightings

PHOTOS_A_LABEL = 20
DRAWS = 20


def draw(local: list[Photo], seed: int) -> list[Photo]:
    """One photo from each of 20 groups of each label."""
    rng, chosen = random.Random(seed), []
    for label in sorted({photo.label for photo in local}):
        groups = {p.group: p for p in rng.sample(local, len(local)) if p.label == label and p.split != "test"}
        chosen += [groups[group] for group in rng.sample(sorted(groups), PHOTOS_A_LABEL)]
    return chosen


def main(data: Path, folder: Path, source: str, split: str = "test") -> None:
    base, photos = Bundle.load(folder), load_photos(data)
    local = [
        photo for photo in photos if photo.source == source and (split == "test" or photo.split != "test")
    ]
    elsewhere = in_split(without_sources(photos, base.about.training["left_out"]), split)
    seen = dict(zip(local + elsewhere, sightings(Classifier(base), local + elsewhere), strict=True))

    def scores(bundle: Bundle, chosen: list[Photo]) -> Scores:
        shares = [bundle.last_layer.probabilities(seen[photo].embedding).tolist() for photo in chosen]
        trials = [
            Trial(p.label, dict(zip(base.about.labels, row, strict=True)))
            for p, row in zip(chosen, shares, strict=True)
        ]
        return score(
            [replace(t, spoilt=bool(seen[p].fault)) for t, p in zip(trials, chosen, strict=True)],
            bundle.about.thresholds,
        )

    def taught(chosen: list[Photo]) -> Bundle:
        with tempfile.TemporaryDirectory() as out:
            learn([Case(photo.label, [photo.path]) for photo in chosen], folder).save(Path(out))
            return Bundle.load(Path(out))

    rows, labels = [], sorted({photo.label for photo in local})
    for seed in range(DRAWS):
        chosen = draw(local, seed)
        used = {photo.group for photo in chosen}
        others = [photo for photo in local if photo.group not in used]
        start, bundle = time.perf_counter(), taught(chosen)
        seconds, after = time.perf_counter() - start, scores(bundle, others)
        untuned = scores(bundle, in_split(others, split))
        away_before, away_after = scores(base, elsewhere), scores(bundle, elsewhere)
        untaught = [
            scores(
                taught([p for p in chosen if p.label != label]), [p for p in others if p.label == label]
            ).wrong
            for label in labels
        ]
        early = {}
        for count in range(2, min(4, len(labels))):
            first = random.Random(seed).sample(labels, count)
            few = taught([p for p in chosen if p.label in first])
            shown = [[p for p in others if (p.label in first) == known] for known in (True, False)]
            early[f"{count} labels taught: answered"] = scores(few, shown[0]).answered or 0
            early[f"{count} labels taught: wrong, the others"] = scores(few, shown[1]).wrong
        rows.append(
            {
                "macro-F1 before": scores(base, others).macro_f1,
                "macro-F1 after": after.macro_f1,
                "answered": after.answered or 0,
                "right": after.right or 0,
                f"macro-F1, its {split} photos alone": untuned.macro_f1,
                f"answered, its {split} photos alone": untuned.answered or 0,
                f"right, its {split} photos alone": untuned.right or 0,
                f"elsewhere, {split} macro-F1 before": away_before.macro_f1,
                f"elsewhere, {split} macro-F1 after": away_after.macro_f1,
                "elsewhere, answered before": away_before.answered or 0,
                "elsewhere, answered after": away_after.answered or 0,
                "elsewhere, wrong before": away_before.wrong,
                "elsewhere, wrong after": away_after.wrong,
                "wrong, other_rice and not_rice": scores(
                    bundle, [p for p in elsewhere if p.label not in LABELS]
                ).wrong,
                "wrong, an untaught label": fmean(untaught),
                "wrong, the worst untaught label of a draw": max(untaught),
                **{f"wrong, {label} untaught": wrong for label, wrong in zip(labels, untaught, strict=True)},
                **early,
                "seconds": seconds,
            }
        )
    for name in rows[0]:
        values = [row[name] for row in rows]
        print(f"{name:44}{fmean(values):7.3f}   ({min(values):.3f} to {max(values):.3f})")


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]), *sys.argv[3:])
