"""Every shipped recipe on the same few photos and short schedules, then `dhan-train compare`.

python -m benchmarks.recipes DATA FOLDER [RECIPE...]

FOLDER gets the runs, and a second call resumes them. `sirajganj` is left out.
"""

import os
import random
import subprocess
import sys
from pathlib import Path

from train.dataset import in_split, load_photos, without_sources, write_manifest

LEFT_OUT = "sirajganj"
# Epochs of each phase, which keep a run to some minutes of one core.
EPOCHS = {
    "field": 5,
    "paper": 4,
    "three-stage": 1,
    "rice-mobilenet": 8,
    "rice-filter": 10,
    "dinov2-probe": 30,
}
# On a CPU these are faster under PyTorch, in bfloat16.
UNDER_TORCH = ("field", "dinov2-probe")
TRAIN = Path(sys.executable).with_name("dhan-train")


def write_sample(data: Path, manifest: Path) -> None:
    photos, rng = load_photos(data), random.Random(0)
    rest = without_sources(photos, [LEFT_OUT, "iot_ricemobilenet"])
    unseen = [photo for photo in photos if photo.source == LEFT_OUT]
    train, val, test = (in_split(rest, split) for split in ("train", "val", "test"))
    write_manifest(rng.sample(train, 800) + rng.sample(val, 128) + test + rng.sample(unseen, 400), manifest)


def main(data: str, folder: str, *recipes: str) -> None:
    runs = Path(folder)
    runs.mkdir(parents=True, exist_ok=True)
    if not (manifest := runs / "sample.csv").exists():
        write_sample(Path(data), manifest)
    for recipe in recipes or EPOCHS:
        backend, *options = ["torch", "--bfloat16"] if recipe in UNDER_TORCH else ["tensorflow"]
        options += ["--recipe", recipe, "--epochs", str(EPOCHS[recipe]), "--leave-out", LEFT_OUT]
        command = [TRAIN, "fit", manifest, "--out", runs / recipe, "--workers", "1", *options]
        subprocess.run(command, env=os.environ | {"KERAS_BACKEND": backend}, check=True)
    if not recipes:
        subprocess.run([TRAIN, "compare", *(runs / recipe for recipe in EPOCHS)], check=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
