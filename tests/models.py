"""The shipped backbone with a last layer that forces an outcome, and photos to feed it."""

from dataclasses import replace

import numpy as np
from PIL import Image, ImageDraw

from device.vision.bundle import Bundle
from device.vision.layers import LastLayer

UNSURE_BETWEEN = {"blast": 6.4, "brown_spot": 6.2, "bacterial_leaf_blight": 6.0}


def bundle_saying(outcome):
    """`outcome` is a label, "not_rice" or "unsure" (blast, brown spot, blight, in that order)."""
    shipped = Bundle.load()
    logits = UNSURE_BETWEEN if outcome == "unsure" else {outcome: 12.0}
    bias = np.array([logits.get(label, 0.0) for label in shipped.about.labels], np.float32)
    return replace(shipped, last_layer=LastLayer(np.zeros_like(shipped.last_layer.weights), bias))


def leaf_photo(seed=0, size=(640, 480)):
    """A sharp, well-lit green strip with spots."""
    rng = np.random.default_rng(seed)
    width, height = size
    photo = Image.new("RGB", size, (205, 200, 190))
    draw = ImageDraw.Draw(photo)
    draw.rectangle((0, height * 0.35, width, height * 0.65), fill=(70, 135, 45))
    for x, y in rng.uniform((0.05, 0.38), (0.9, 0.58), (12, 2)) * size:
        draw.ellipse((x, y, x + width * 0.04, y + height * 0.03), fill=(110, 60, 25))
    return photo
