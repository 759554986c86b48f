"""A model as a plain folder: the int8 backbone, its last layer, and what is known about both."""

import hashlib
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, Field, field_validator

from device.vision.layers import Layer, layer_of
from rules.labels import CLASSES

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
    last_layer: Layer

    @property
    def backbone_hash(self) -> str:
        return hashlib.sha256(self.backbone).hexdigest()

    @classmethod
    def load(cls, folder: Path = SHIPPED) -> Self:
        try:
            about = About.model_validate_json((folder / ABOUT_FILE).read_bytes())
            arrays = read_arrays(folder / LAST_LAYER_FILE)
            layer, fits = layer_of(arrays), str(arrays["backbone_sha256"])
            layer.require_sound(len(about.labels))
            bundle = cls(about, (folder / BACKBONE_FILE).read_bytes(), layer)
        except (OSError, ValueError, KeyError) as error:
            raise BundleError(f"{folder} is not a model bundle: {error}") from error
        if fits != bundle.backbone_hash:
            raise BundleError(
                f"{folder}: {BACKBONE_FILE} is damaged, or not the one that the last layer fits"
            )
        return bundle

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        (folder / BACKBONE_FILE).write_bytes(self.backbone)
        arrays = self.last_layer.arrays()
        np.savez_compressed(folder / LAST_LAYER_FILE, backbone_sha256=self.backbone_hash, **arrays)
        (folder / ABOUT_FILE).write_text(self.about.model_dump_json(indent=1) + "\n", encoding="utf-8")
