"""A last layer by ridge regression on remembered embeddings, and on local ones.

Least squares, unlike cross-entropy, gives every class a low score for something unlike what it was
taught. That keeps a new place or an untaught problem `unsure`. Embeddings are brought to one length first,
or a striking photo would score high for whichever class it is least unlike.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from device.vision.bundle import Floats, LastLayer, length_of, softmax
from device.vision.memory import Memory

# Turns scores between 0 and 1 into logits.
SHARPNESS = 8.0
# Measured from far off, all photos of one place point the same way, and an untaught disease scores as high
# as a taught one. So the centre moves this far towards the local photos.
TOWARDS_PLACE = 0.4
# Local photos are few and heavy, and with the usual penalty of 1 the layer would follow their noise.
LOCAL_PENALTY = 2.0


@dataclass(frozen=True)
class Examples:
    embeddings: Floats  # a row for each photo
    label: str
    weight: float  # of all the rows together, where a remembered photo weighs 1


class Ridge:
    def __init__(self, memory: Memory, labels: Sequence[str], local: Sequence[Examples] = ()) -> None:
        sizes = [len(examples.embeddings) for examples in local]
        embeddings = np.concatenate([memory.embeddings, *(examples.embeddings for examples in local)])
        names = [*memory.labels, *np.repeat([examples.label for examples in local], sizes)]
        weights = np.repeat(np.divide([examples.weight for examples in local], sizes), sizes)
        self._remembered = len(memory.labels)

        self._centre = memory.embeddings.mean(axis=0, dtype=np.float64)
        if local:
            place = np.average(embeddings[self._remembered :], axis=0, weights=weights)
            self._centre += TOWARDS_PLACE * (place - self._centre)
        spread = memory.embeddings.std(axis=0, dtype=np.float64)
        self._scale = spread + spread.mean() / 2 + 1e-6

        rows = (embeddings - self._centre) / self._scale
        self._rows = rows / length_of(rows)
        self._targets = np.eye(len(labels))[list(map(labels.index, names))] - 1 / len(labels)
        weighted = self._rows.T * np.concatenate([np.ones(self._remembered), weights])
        self._gram = np.eye(len(spread)) * (LOCAL_PENALTY if local else 1) + weighted @ self._rows
        self._moments = weighted @ self._targets

    def fit(self) -> LastLayer:
        weights = SHARPNESS * np.linalg.solve(self._gram, self._moments) / self._scale[:, np.newaxis]
        standard = np.stack([self._centre, self._scale])
        return LastLayer.of({"weights": weights, "bias": -self._centre @ weights, "standard": standard})

    def leave_one_out(self) -> Floats:
        """Each remembered photo's probabilities as if it alone had not been taught, in closed form."""
        rows, targets = self._rows[: self._remembered], self._targets[: self._remembered]
        reach = np.linalg.solve(self._gram, rows.T).T
        leverage = (rows * reach).sum(axis=1, keepdims=True)
        return softmax(SHARPNESS * (reach @ self._moments - leverage * targets) / (1 - leverage))
