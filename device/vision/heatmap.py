"""Where in a photo the model found its evidence. It looks the same for right and wrong answers."""

import numpy as np
from PIL import Image

from device.vision.bundle import Bundle
from device.vision.classifier import Sighting

TINT = (255, 0, 80)
STRONGEST_TINT = 150


def heat_map(photo: Image.Image, sighting: Sighting, bundle: Bundle, label: str) -> Image.Image | None:
    """The photo tinted by `label`'s class activation map, or None for a model with a deeper head."""
    weights = bundle.last_layer.weights
    if sighting.features.shape[-1] != len(weights):
        return None
    column = weights[:, bundle.about.labels.index(label)] - weights.mean(axis=1)
    evidence = np.maximum(sighting.features @ column, 0)
    # This network keeps a summary of the whole photo in the first cell, whatever lies in that corner.
    evidence[0, 0] = np.median(evidence[:2, :2].ravel()[1:])
    strength = (evidence / max(float(evidence.max()), 1e-6)) ** 2 * STRONGEST_TINT
    mask = Image.fromarray(strength.astype(np.uint8)).resize(photo.size, Image.Resampling.BICUBIC)
    return Image.composite(Image.new("RGB", photo.size, TINT), photo, mask)
