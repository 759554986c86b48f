"""A last layer by ridge regression on remembered embeddings, and on further ones.

Least squares, unlike cross-entropy, gives every class a low score for something unlike what it was
taught. That keeps a new place or an untaught problem `unsure`. Embeddings are brought to one length first,
or a striking photo would score high for whichever class it is least unlike.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from device.vision.bundle import Floats, LastLayer, length_of, softmax
from device.vision.memory import Memory

# Turns scores between 0 and 1 into logits.
SHARPNESS = 8.0

Doubles = NDArray[np.float64]


@dataclass(frozen=True)
class Examples:
    embeddings: Floats  # a row for each photo
    label: str
    weight: float  # of all the rows together, where a remembered photo weighs 1


class Ridge:
    def __init__(self, memory: Memory, labels: Sequence[str]) -> None:
        self._labels = list(labels)
        self._centre = memory.embeddings.mean(axis=0, dtype=np.float64)
        spread = memory.embeddings.std(axis=0, dtype=np.float64)
        self._scale = spread + spread.mean() / 2 + 1e-6
        self._rows, self._targets = self._standard(memory.embeddings), self._one_hot(memory.labels)
        self._gram = np.eye(len(spread)) + self._rows.T @ self._rows
        self._moments = self._rows.T @ self._targets

    def fit(self, further: Sequence[Examples] = ()) -> LastLayer:
        weights = SHARPNESS * np.linalg.solve(*self._equations(further)) / self._scale[:, np.newaxis]
        standard = np.stack([self._centre, self._scale])
        return LastLayer.of({"weights": weights, "bias": -self._centre @ weights, "standard": standard})

    def leave_one_out(self, further: Sequence[Examples]) -> Floats:
        """Each remembered photo's probabilities as if it alone had not been taught, in closed form."""
        gram, moments = self._equations(further)
        reach = np.linalg.solve(gram, self._rows.T).T
        leverage = (self._rows * reach).sum(axis=1, keepdims=True)
        scores = (reach @ moments - leverage * self._targets) / (1 - leverage)
        return softmax(SHARPNESS * scores)

    def _equations(self, further: Sequence[Examples]) -> tuple[Doubles, Doubles]:
        if not further:
            return self._gram, self._moments
        sizes = [len(examples.embeddings) for examples in further]
        rows = self._standard(np.concatenate([examples.embeddings for examples in further]))
        weighted = rows.T * np.repeat(np.divide([examples.weight for examples in further], sizes), sizes)
        targets = np.repeat(self._one_hot([examples.label for examples in further]), sizes, axis=0)
        return self._gram + weighted @ rows, self._moments + weighted @ targets

    def _standard(self, embeddings: Floats) -> Doubles:
        rows = (embeddings - self._centre) / self._scale
        return np.asarray(rows / length_of(rows))

    def _one_hot(self, labels: Sequence[str]) -> Doubles:
        count = len(self._labels)
        return np.eye(count)[[self._labels.index(label) for label in labels]] - 1 / count
