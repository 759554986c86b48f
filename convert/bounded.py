"""Swish over a range that int8 can hold.

Pretrained EfficientNet values reach ±140 before swish, where one int8 step would be about 1.
"""

from dataclasses import dataclass
from typing import Any

import keras
from keras import ops

# Below this, swish is within 0.003 of zero.
FLOOR = -8.0


@dataclass(frozen=True)
class BoundedSwish:
    ceiling: float
    rounds: bool = False  # to int8's steps, so that training learns to bear them

    @property
    def step(self) -> float:
        return (self.ceiling - FLOOR) / 255

    def __call__(self, x: Any) -> Any:
        exact = ops.clip(ops.cast(x, "float32"), FLOOR, self.ceiling)
        if self.rounds:
            exact = exact + ops.stop_gradient(ops.round(exact / self.step) * self.step - exact)
        return ops.cast(ops.silu(exact), x.dtype)


def swish_layers(network: keras.Model) -> list[Any]:
    """Every layer that ends in swish, bounded or not."""
    activations = [(layer, getattr(layer, "activation", None)) for layer in network.layers]
    return [
        layer
        for layer, activation in activations
        if activation is keras.activations.silu or isinstance(activation, BoundedSwish)
    ]
