"""The last layer, which turns an embedding into probabilities: as trained, or refitted for a place."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]
Arrays = Mapping[str, NDArray[Any]]

# Turns a ridge regression's scores, which lie between 0 and 1, into logits.
SHARPNESS = 8.0
# Keeps the order of the labels for a photo that resembles nothing.
LEAST_EVIDENCE = 0.15
# A rival's score counts no higher, or a name that the general scores are sure of could not be unlearnt.
MOST_RIVAL = 0.4


@dataclass(frozen=True)
class LastLayer:
    weights: Floats  # embedding width x labels
    bias: Floats
    # Two rows, a centre and a scale. With them, logits are divided by the standardised embedding's length.
    standard: Floats | None = None

    def probabilities(self, embeddings: Floats) -> Floats:
        logits = embeddings @ self.weights + self.bias
        if self.standard is not None:
            logits /= _length((embeddings - self.standard[0]) / self.standard[1])
        return softmax(logits)

    def arrays(self) -> dict[str, Any]:
        return {name: array for name, array in vars(self).items() if array is not None}

    @classmethod
    def of(cls, arrays: Arrays) -> Self:
        standard = arrays["standard"].astype(np.float32) if "standard" in arrays else None
        return cls(arrays["weights"].astype(np.float32), arrays["bias"].astype(np.float32), standard)

    def require_sound(self, labels: int) -> None:
        _require(self.weights.shape[1:] == self.bias.shape == (labels,), self.arrays(), len(self.weights))


@dataclass(frozen=True)
class LocalLayer:
    """Heeds local lessons as far as a photo looks local, and is as sure as the photo is like its label.

    It is less sure the nearer the general scores come to naming something that the place has not taught.
    Its columns read the standardised embedding, at unit length. There are three for each label: the general
    score, the local score, and the label's mean look. The last column is how local the photo looks.
    """

    columns: Floats
    standard: Floats
    # For each label, the sharpness on perfect evidence, or 0 if evidence does not count.
    boldness: Floats
    taught: Floats  # for each label, 1 or 0

    @property
    def weights(self) -> Floats:
        """Those of the local scores, on the embedding as it comes."""
        return np.asarray(np.split(self.columns[:, :-1], 3, axis=1)[1] / self.standard[1][:, np.newaxis])

    def probabilities(self, embeddings: Floats) -> Floats:
        return self.weigh(unit_rows(embeddings, self.standard) @ self.columns)

    def weigh(self, readings: NDArray[np.floating]) -> Floats:
        general, local, looks = np.split(readings[..., :-1], 3, axis=-1)
        scores = general + np.interp(readings[..., -1:], (0.1, 0.7), (0, 1)) * (local - general)
        first = scores.argmax(axis=-1, keepdims=True)
        rivals = (self.taught == 0) & (np.arange(len(self.taught)) != first)
        rival = np.clip(general * rivals, 0, MOST_RIVAL).max(axis=-1, keepdims=True)
        lead = scores.max(axis=-1, keepdims=True) - rival
        lead, resemblance = np.maximum([lead, np.take_along_axis(looks, first, axis=-1)], LEAST_EVIDENCE)
        boldness = self.boldness[first]
        return softmax(scores * np.where(boldness > 0, boldness * lead * resemblance**2, SHARPNESS))

    def arrays(self) -> dict[str, Any]:
        """A byte for each weight keeps an update small."""
        step = np.abs(self.columns).max(axis=0) / 127 + np.float32(1e-30)
        codes = np.round(self.columns / step).astype(np.int8)
        rest = {name: array for name, array in vars(self).items() if name != "columns"}
        return {"codes": codes, "step": step, **rest}

    @classmethod
    def of(cls, arrays: Arrays) -> Self:
        parts = arrays["codes"] * arrays["step"], arrays["standard"], arrays["boldness"], arrays["taught"]
        return cls(*(part.astype(np.float32) for part in parts))

    def require_sound(self, labels: int) -> None:
        one_each = self.boldness.shape == self.taught.shape == (labels,)
        _require(one_each and self.columns.shape[1:] == (3 * labels + 1,), vars(self), len(self.columns))


Layer = LastLayer | LocalLayer


def layer_of(arrays: Arrays) -> Layer:
    return LocalLayer.of(arrays) if "codes" in arrays else LastLayer.of(arrays)


def unit_rows(embeddings: NDArray[np.floating], standard: NDArray[np.floating]) -> Any:
    return unit((embeddings - standard[0]) / standard[1])


def unit(rows: NDArray[np.floating]) -> Any:
    return rows / _length(rows)


def softmax(logits: NDArray[np.floating]) -> Floats:
    odds = np.exp(logits - logits.max(axis=-1, keepdims=True))
    return np.asarray(odds / odds.sum(axis=-1, keepdims=True), np.float32)


def _length(rows: NDArray[np.floating]) -> Any:
    return np.linalg.norm(rows, axis=-1, keepdims=True) + 1e-6


def _require(fits_labels: bool, arrays: Arrays, width: int) -> None:
    if not fits_labels:
        raise ValueError("the last layer does not have one column for each label")
    if not all(np.isfinite(array).all() for array in arrays.values()):
        raise ValueError("the last layer holds values that are not numbers")
    standard = arrays.get("standard")
    if standard is not None and (standard.shape != (2, width) or standard[1].min() <= 0):
        raise ValueError("the last layer's centre and scale do not fit it")
