"""The one way from a photo to the model's input, for the box, training and evaluation alike."""

import numpy as np
from numpy.typing import NDArray
from PIL import Image

Pixels = NDArray[np.uint8]


def model_input(photo: Image.Image, size: int) -> Pixels:
    """The whole frame as `size` x `size` RGB. It is not cropped: a lesion may lie at the edge."""
    return np.asarray(photo.resize((size, size), Image.Resampling.BILINEAR))


def model_views(photo: Image.Image, size: int, *, both_ways: bool, zoom: float) -> list[Pixels]:
    """The whole frame and, `both_ways`, its middle upside down and `zoom` times as large."""
    if not both_ways:
        return [model_input(photo, size)]
    left, top = (side * (1 - 1 / zoom) / 2 for side in photo.size)
    box = (left, top, photo.width - left, photo.height - top)
    return [
        model_input(photo, size),
        np.asarray(photo.resize((size, size), Image.Resampling.BILINEAR, box))[::-1, ::-1],
    ]
