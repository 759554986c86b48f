"""Spares a frozen backbone from working out the same picture in every epoch."""

import hashlib
from typing import Any

import keras
import numpy as np
from keras import layers, ops

from device.vision.layers import Floats

MOST_BYTES = 2_000_000_000


class Cached(layers.Layer):
    """Stands in for `network`, in a model that runs eagerly."""

    def __init__(self, network: keras.Model) -> None:
        super().__init__(autocast=False)
        self.network = network
        self._shelf = _Shelf()
        self.built = True

    def compute_output_spec(self, pixels: Any) -> Any:
        return self.network.compute_output_spec(pixels)

    def call(self, pixels: Any) -> Any:
        pictures, kept = ops.convert_to_numpy(ops.cast(pixels, "float32")), self._shelf.features
        keys = [hashlib.sha1(picture.tobytes()).digest() for picture in pictures]
        fresh: dict[bytes, Floats] = {}
        if new := [place for place, key in enumerate(keys) if key not in kept]:
            features = ops.convert_to_numpy(ops.cast(self.network(pictures[new], training=False), "float32"))
            fresh = {keys[place]: one for place, one in zip(new, features, strict=True)}
            if len(kept) * features[0].nbytes < MOST_BYTES:
                kept.update(fresh)
        return ops.convert_to_tensor(np.stack([fresh[key] if key in fresh else kept[key] for key in keys]))


class _Shelf:
    """Out of sight of Keras, which would track each entry of a layer's own dictionary."""

    def __init__(self) -> None:
        self.features: dict[bytes, Floats] = {}
