"""DINOv2 ViT-S/14 (Oquab et al., 2023), which gives its class token as a 1 x 1 feature map."""

from collections.abc import Mapping
from typing import Any

import cv2
import keras
import numpy as np
from keras import layers, ops

from device.vision.layers import Floats

SIZE, PATCH, WIDTH, HEADS, DEPTH = 224, 14, 384, 6, 12
GRID = SIZE // PATCH


class _Tokens(layers.Layer):
    """Puts the class token first and adds each token's position."""

    def build(self, shape: Any) -> None:
        self.positions = self.add_weight((1 + GRID * GRID, WIDTH), "zeros")

    def call(self, patches: Any) -> Any:
        return (
            ops.pad(ops.reshape(patches, (-1, GRID * GRID, WIDTH)), [(0, 0), (1, 0), (0, 0)]) + self.positions
        )


class _Scale(layers.Layer):
    def build(self, shape: Any) -> None:
        self.scale = self.add_weight((WIDTH,), "ones")

    def call(self, tokens: Any) -> Any:
        return tokens * self.scale


def dinov2_small() -> keras.Model:
    """Takes normalised pixels. Each layer is named as its published weights are, with dashes for dots."""
    pixels = keras.Input((None, None, 3))
    x = layers.Conv2D(WIDTH, PATCH, PATCH, name="patches")(layers.Resizing(SIZE, SIZE)(pixels))
    x = _Tokens(name="tokens")(x)
    for depth in range(DEPTH):
        at = f"encoder-layer-{depth}-"
        y = layers.LayerNormalization(epsilon=1e-6, name=at + "norm1")(x)
        y = layers.MultiHeadAttention(HEADS, WIDTH // HEADS, name=at + "attention")(y, y)
        x = x + _Scale(name=at + "layer_scale1")(y)
        y = layers.LayerNormalization(epsilon=1e-6, name=at + "norm2")(x)
        y = layers.Dense(4 * WIDTH, "gelu", name=at + "mlp-fc1")(y)
        x = x + _Scale(name=at + "layer_scale2")(layers.Dense(WIDTH, name=at + "mlp-fc2")(y))
    class_token = layers.LayerNormalization(epsilon=1e-6, name="layernorm")(x[:, 0])
    return keras.Model(pixels, layers.Reshape((1, 1, WIDTH))(class_token), name="dinov2")


def load_dinov2(network: keras.Model, tensors: Mapping[str, Floats]) -> None:
    def pair(name: str) -> list[Floats]:
        return [tensors[f"{name}.weight"].T, tensors[f"{name}.bias"]]

    for layer in network.layers:
        key = layer.name.replace("-", ".")
        if key == "patches":
            kernel, bias = pair("embeddings.patch_embeddings.projection")
            layer.set_weights([kernel.swapaxes(0, 1), bias])
        elif isinstance(layer, _Tokens):
            layer.set_weights([_positions(tensors)])
        elif isinstance(layer, _Scale):
            layer.set_weights([tensors[f"{key}.lambda1"]])
        elif layer.weights:
            parts = [".attention.query", ".attention.key", ".attention.value", ".output.dense"]
            names = [key + part for part in parts] if key.endswith("attention") else [key]
            values = [value for name in names for value in pair(name)]
            layer.set_weights(
                [value.reshape(w.shape) for value, w in zip(values, layer.weights, strict=True)]
            )


def _positions(tensors: Mapping[str, Floats]) -> Floats:
    published = tensors["embeddings.position_embeddings"][0]
    side = round((len(published) - 1) ** 0.5)
    maps = published[1:].T.reshape(WIDTH, side, side)
    resized = np.stack(
        [cv2.resize(one, (GRID, GRID), interpolation=cv2.INTER_CUBIC).ravel() for one in maps], 1
    )
    return np.concatenate([published[:1] + tensors["embeddings.cls_token"][0], resized])
