"""A model as a plain folder: the int8 backbone, its last layer, and what is known about both."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, Field, field_validator

from rules.labels import CLASSES

Floats = NDArray[np.float32]

SHIPPED = Path(__file__).with_name("model")
ABOUT_FILE = "bundle.json"
BACKBONE_FILE = "backbone.tflite"
LAST_LAYER_FILE = "last_layer.npz"


class BundleError(ValueError):
    """The folder is not a sound model bundle."""


class Thresholds(BaseModel):
    """The probability that each status needs. At `NEVER`, it is not given."""

    diagnosed: float = Field(gt=0)
    not_rice: float = Field(gt=0)
    set_on: str


NEVER = 1.01


class About(BaseModel):
    format: Literal[1] = 1
    version: str
    labels: list[str] = Field(min_length=2)
    input_size: int = Field(ge=32, le=1024)
    preprocessing: Literal["whole frame, bilinear, RGB 0-255"] = "whole frame, bilinear, RGB 0-255"
    both_ways: bool = False  # It also looks at the photo upside down, and averages.
    second_zoom: float = Field(default=1, ge=1, le=4)  # of that second view
    thresholds: Thresholds
    training: dict[str, Any] = {}
    scores: dict[str, Any] = {}

    @field_validator("labels")
    @classmethod
    def _known(cls, labels: list[str]) -> list[str]:
        if len(set(labels) & set(CLASSES)) < len(labels):
            raise ValueError(f"give each once, from {', '.join(CLASSES)}")
        return labels


@dataclass(frozen=True)
class LastLayer:
    weights: Floats  # embedding width x labels
    bias: Floats
    # Two rows, a centre and a scale. With them, logits are divided by the standardised embedding's length.
    standard: Floats | None = None

    def probabilities(self, embeddings: Floats) -> Floats:
        logits = embeddings @ self.weights + self.bias
        if self.standard is not None:
            logits /= length_of((embeddings - self.standard[0]) / self.standard[1])
        return softmax(logits)

    def arrays(self) -> dict[str, Any]:
        return {name: array for name, array in vars(self).items() if array is not None}

    @classmethod
    def of(cls, arrays: Mapping[str, NDArray[Any]]) -> Self:
        standard = arrays["standard"].astype(np.float32) if "standard" in arrays else None
        return cls(arrays["weights"].astype(np.float32), arrays["bias"].astype(np.float32), standard)


def length_of(rows: NDArray[np.floating]) -> Any:
    return np.linalg.norm(rows, axis=-1, keepdims=True) + 1e-6


def softmax(logits: NDArray[np.floating]) -> Floats:
    odds = np.exp(logits - logits.max(axis=-1, keepdims=True))
    return np.asarray(odds / odds.sum(axis=-1, keepdims=True), np.float32)


def read_arrays(path: Path) -> dict[str, NDArray[Any]]:
    """Raises `ValueError`, whichever of zipfile, zlib and numpy's header parser trips over the damage."""
    try:
        with np.load(path) as arrays:
            return dict(arrays)
    except Exception as error:
        raise ValueError(f"{path.name}: {error}") from error


@dataclass(frozen=True)
class Bundle:
    about: About
    backbone: bytes
    last_layer: LastLayer

    @property
    def backbone_hash(self) -> str:
        return hashlib.sha256(self.backbone).hexdigest()

    @classmethod
    def load(cls, folder: Path = SHIPPED) -> Self:
        try:
            about = About.model_validate_json((folder / ABOUT_FILE).read_bytes())
            arrays = read_arrays(folder / LAST_LAYER_FILE)
            layer, fits = LastLayer.of(arrays), str(arrays["backbone_sha256"])
            bundle = cls(about, (folder / BACKBONE_FILE).read_bytes(), layer)
        except (OSError, ValueError, KeyError) as error:
            raise BundleError(f"{folder} is not a model bundle: {error}") from error
        if fits != bundle.backbone_hash:
            raise BundleError(
                f"{folder}: {BACKBONE_FILE} is damaged, or not the one that the last layer fits"
            )
        if not layer.weights.shape[1:] == layer.bias.shape == (len(about.labels),):
            raise BundleError(f"{folder}: the last layer does not have one column for each label")
        if not all(np.isfinite(array).all() for array in layer.arrays().values()):
            raise BundleError(f"{folder}: the last layer holds values that are not numbers")
        if (standard := layer.standard) is not None and (
            standard.shape != (2, len(layer.weights)) or standard[1].min() <= 0
        ):
            raise BundleError(f"{folder}: the last layer's centre and scale do not fit it")
        return bundle

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        (folder / BACKBONE_FILE).write_bytes(self.backbone)
        arrays = self.last_layer.arrays()
        np.savez_compressed(folder / LAST_LAYER_FILE, backbone_sha256=self.backbone_hash, **arrays)
        (folder / ABOUT_FILE).write_text(self.about.model_dump_json(indent=1) + "\n", encoding="utf-8")
