"""Runs a bundle's backbone and last layer on one photo."""

import os
import threading
from dataclasses import dataclass
from typing import Any

import numpy as np
from PIL import Image

from device.vision.bundle import Bundle, BundleError
from device.vision.layers import Floats
from device.vision.preprocess import Pixels, model_views
from device.vision.quality import find_fault
from rules.advice import Fault


@dataclass(frozen=True)
class Sighting:
    """What the model made of one photo."""

    probabilities: dict[str, float]
    embedding: Floats
    features: Floats  # of the whole frame: rows x columns x channels, before pooling
    fault: Fault | None
    pixels: Pixels


class Classifier:
    """Safe to share between threads."""

    def __init__(self, bundle: Bundle, threads: int | None = None) -> None:
        try:  # Not at the top, so that a machine that only trains needs no runtime.
            from ai_edge_litert.interpreter import Interpreter
        except ImportError:  # 32-bit ARM has the same runtime under its old name.
            from tflite_runtime.interpreter import Interpreter

        self.bundle = bundle
        self._lock = threading.Lock()
        try:
            self._interpreter = Interpreter(
                model_content=bundle.backbone, num_threads=threads or min(4, os.cpu_count() or 1)
            )
            self._interpreter.allocate_tensors()
        except (ValueError, RuntimeError) as error:
            raise BundleError(f"the model does not run: {error}") from error
        self._input = self._interpreter.get_input_details()[0]
        outputs = self._interpreter.get_output_details()
        width, size = len(bundle.last_layer.weights), bundle.about.input_size
        embeddings = [out for out in outputs if list(out["shape"]) == [1, width]]
        feature_maps = [out for out in outputs if len(out["shape"]) == 4]
        if not embeddings or not feature_maps or list(self._input["shape"]) != [1, size, size, 3]:
            raise BundleError("the backbone does not fit the bundle's input size and last layer")
        self._embedding, self._features = embeddings[0], feature_maps[0]

    def look(self, photo: Image.Image) -> Sighting:
        about = self.bundle.about
        views = model_views(photo, about.input_size, both_ways=about.both_ways, zoom=about.second_zoom)
        embeddings, features = zip(*map(self._run, views), strict=True)
        embedding = np.mean(embeddings, axis=0)
        shares = self.bundle.last_layer.probabilities(embedding).tolist()
        probabilities = dict(zip(self.bundle.about.labels, shares, strict=True))
        return Sighting(probabilities, embedding, features[0], find_fault(views[0]), views[0])

    def _run(self, pixels: Pixels) -> tuple[Floats, Floats]:
        # The input's scale is 1 and its zero point -128, so a flip of the top bit quantizes it.
        quantized = (pixels ^ 0x80).view(np.int8)[np.newaxis]
        with self._lock:
            self._interpreter.set_tensor(self._input["index"], quantized)
            self._interpreter.invoke()
            return self._read(self._embedding), self._read(self._features)

    def _read(self, output: dict[str, Any]) -> Floats:
        scale, zero = output["quantization"]
        values: Floats = (self._interpreter.get_tensor(output["index"])[0].astype(np.float32) - zero) * scale
        return values
