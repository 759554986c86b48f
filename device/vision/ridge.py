"""A last layer by ridge regression on remembered embeddings, and on local ones.

Least squares, unlike cross-entropy, gives every class a low score for something unlike what it was
taught. That keeps a new place or an untaught problem `unsure`. Embeddings are brought to one length first,
or a striking photo would score high for whichever class it is least unlike.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from device.vision.layers import SHARPNESS, Floats, LastLayer, LocalLayer, unit, unit_rows
from device.vision.memory import Memory
from rules.labels import LABELS

# The most that a refit may dare: no local labels can show how alike the next one will be.
BOLDNESS = 62.0
LOCAL_PENALTY = 2.0

Doubles = NDArray[np.floating]


@dataclass(frozen=True)
class Examples:
    embeddings: Floats  # a row for each photo
    label: str
    weight: float  # of all the rows together, where a remembered photo weighs 1


class Ridge:
    def __init__(self, memory: Memory, labels: Sequence[str]) -> None:
        self._labels = list(labels)
        spread = memory.embeddings.std(axis=0, dtype=np.float64)
        centre, scale = memory.embeddings.mean(axis=0, dtype=np.float64), spread + spread.mean() / 2 + 1e-6
        self._standard = np.stack([centre, scale])
        self._rows, classes = unit_rows(memory.embeddings, self._standard), self._one_hot(memory.labels)
        self._targets, self._looks = _targets(classes, local=False), classes.T @ self._rows
        self._gram, self._moments = self._rows.T @ self._rows, self._rows.T @ self._targets
        self._general = np.linalg.solve(self._penalised(1), self._moments[:, :-1])

    def fit(self) -> LastLayer:
        centre, scale = self._standard
        weights = SHARPNESS * self._general / scale[:, np.newaxis]
        return LastLayer.of({"weights": weights, "bias": -centre @ weights, "standard": self._standard})

    def fit_local(self, local: Sequence[Examples]) -> LocalLayer:
        gram, moments, looks = self._equations(local)
        columns = _columns(self._general, np.linalg.solve(gram, moments), looks.T)
        # Things that are no disease have no one look, and are never diagnosed.
        boldness = BOLDNESS * np.isin(self._labels, LABELS)
        taught = np.isin(self._labels, [examples.label for examples in local])
        return LocalLayer(*(part.astype(np.float32) for part in (columns, self._standard, boldness, taught)))

    def leave_one_out(self, local: Sequence[Examples]) -> Doubles:
        """What a local layer would read from each remembered photo if it alone were not remembered."""
        gram, moments, looks = self._equations(local)
        general = self._left_out(self._penalised(1), self._moments)[:, :-1]
        return _columns(general, self._left_out(gram, moments), self._rows @ looks.T)

    def _left_out(self, gram: Doubles, moments: Doubles) -> Doubles:
        reach = np.linalg.solve(gram, self._rows.T).T
        leverage = (self._rows * reach).sum(axis=1, keepdims=True)
        return np.asarray((reach @ moments - leverage * self._targets) / (1 - leverage))

    def _equations(self, local: Sequence[Examples]) -> tuple[Doubles, Doubles, Doubles]:
        """Both sides of the normal equations, and each label's mean look: its local one, if it has one."""
        gram, moments, looks = self._penalised(LOCAL_PENALTY), self._moments, self._looks
        if local:
            sizes = [len(examples.embeddings) for examples in local]
            rows = unit_rows(np.concatenate([examples.embeddings for examples in local]), self._standard)
            weighted = rows.T * np.repeat(np.divide([examples.weight for examples in local], sizes), sizes)
            classes = np.repeat(self._one_hot([examples.label for examples in local]), sizes, axis=0)
            gram, moments = gram + weighted @ rows, moments + weighted @ _targets(classes, local=True)
            looks = np.where(classes.any(axis=0), weighted @ classes, looks.T).T
        return gram, moments, unit(looks)

    def _penalised(self, penalty: float) -> Doubles:
        return np.asarray(self._gram + penalty * np.eye(len(self._gram)))

    def _one_hot(self, labels: Sequence[str]) -> Doubles:
        return np.eye(len(self._labels))[[self._labels.index(label) for label in labels]]


def _targets(classes: Doubles, *, local: bool) -> Doubles:
    """A column for each label, and one for being a local photo."""
    return np.column_stack([classes - 1 / classes.shape[1], np.full(len(classes), local)])


def _columns(general: Doubles, local: Doubles, looks: Doubles) -> Doubles:
    return np.hstack([general, local[:, :-1], looks, local[:, -1:]])
