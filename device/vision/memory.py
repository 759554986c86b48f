"""A sample of the training photos' embeddings, so that a refit of the last layer does not forget them."""

import io
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np

from device.vision.bundle import Bundle, BundleError, read_arrays
from device.vision.layers import Floats

MEMORY_FILE = "memory.npz"
# Keeps EfficientNetB0's whole bundle under 6 MB.
MEMORY_PHOTOS = 900
_STEPS = 63


@dataclass(frozen=True)
class Memory:
    embeddings: Floats
    labels: list[str]

    def to_bytes(self, bundle: Bundle) -> bytes:
        low = self.embeddings.min(axis=0)
        step = np.maximum(np.ptp(self.embeddings, axis=0), 1e-6) / _STEPS
        codes = np.round((self.embeddings - low) / step).astype(np.uint8)
        file = io.BytesIO()
        np.savez_compressed(
            file, codes=codes, low=low, step=step, labels=self.labels, backbone_sha256=bundle.backbone_hash
        )
        return file.getvalue()

    @classmethod
    def load(cls, folder: Path, bundle: Bundle) -> Self:
        try:
            arrays = read_arrays(folder / MEMORY_FILE)
            fits = str(arrays["backbone_sha256"])
            memory = cls(arrays["codes"] * arrays["step"] + arrays["low"], arrays["labels"].tolist())
        except (ValueError, KeyError) as error:
            raise BundleError(f"{folder} has no usable {MEMORY_FILE}: {error}") from error
        if fits != bundle.backbone_hash:
            raise BundleError(f"{folder}: {MEMORY_FILE} was made with another backbone")
        return memory
