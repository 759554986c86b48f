"""Photos a second in the `field` recipe's last phase, beside plain Keras training of the whole network.

python -m benchmarks.training PHOTOS

Ours includes reading and augmenting the photos. The baseline is fed from memory.
"""

import itertools
import os
import subprocess
import sys
import time
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np

from rules.labels import CLASSES
from train.batches import Batches
from train.dataset import in_split, load_photos
from train.recipe import load_recipe

WARM_UP, STEPS = 3, 12
# The backend and the precision of each way.
WAYS = {
    "plain Keras": ("tensorflow", "float32"),
    "field": ("tensorflow", "float32"),
    "field, fused": ("torch", "mixed_bfloat16"),
}


def photos_a_second(model: Any, batches: Iterable[Any]) -> float:
    times = []
    for batch in itertools.islice(batches, WARM_UP + STEPS):
        model.train_on_batch(*batch)
        times.append(time.perf_counter())
    return len(batch[0]) * STEPS / (times[-1] - times[WARM_UP - 1])


def measure(data: Path, way: str) -> float:
    import keras

    from train.fit import prepare
    from train.network.classifier import build_network

    keras.mixed_precision.set_global_policy(WAYS[way][1])
    recipe = load_recipe("field")
    if way == "plain Keras":
        model = keras.applications.EfficientNetB0(weights=None, classes=len(CLASSES))
        model.compile("adam", "sparse_categorical_crossentropy")
        batch = np.zeros((recipe.batch_size, 224, 224, 3), np.float32), np.zeros(recipe.batch_size)
        return photos_a_second(model, itertools.repeat(batch))
    photos, phase = in_split(load_photos(data), "train"), recipe.phases[-1]
    network = build_network(recipe.backbone, recipe.head, len(CLASSES), fetch_weights=False)
    targets = np.array([CLASSES.index(photo.label) for photo in photos])
    with Batches(photos, targets, recipe, phase, workers=1) as batches:
        return photos_a_second(prepare(network, recipe, phase)[1], batches.epoch((0,)))


if __name__ == "__main__":
    if len(sys.argv) == 3:
        print(f"{sys.argv[2]:14}{measure(Path(sys.argv[1]), sys.argv[2]):6.1f} photos a second")
    else:
        for way, (backend, _) in WAYS.items():
            command = [sys.executable, "-m", "benchmarks.training", sys.argv[1], way]
            subprocess.run(command, env=os.environ | {"KERAS_BACKEND": backend}, check=True)
