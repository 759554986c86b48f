"""A backbone with a recipe's head on it."""

from dataclasses import dataclass, replace
from typing import Any

import keras
import numpy as np
from keras import layers

from convert.bounded import BoundedSwish, swish_layers
from device.vision.layers import Floats, LastLayer
from device.vision.preprocess import Pixels
from train.network.backbone import build_backbone, is_efficientnet
from train.network.cached import Cached
from train.recipe import Backbone, Head

PREDICT_BATCH = 32


@dataclass(frozen=True)
class Network:
    model: keras.Model  # pixels -> feature map, embedding, logits
    backbone: keras.Model
    refitted: LastLayer | None = None  # answers in place of the model's own last layer

    def free(self, count: int | str, *, depthwise: bool = True) -> None:
        """Let the backbone's last `count` layers learn, or all of them."""
        frozen = 0 if isinstance(count, str) else len(self.backbone.layers) - count
        for place, layer in enumerate(self.backbone.layers):
            layer.trainable = place >= frozen and (depthwise or not isinstance(layer, layers.DepthwiseConv2D))

    def fastest(self) -> "Network":
        """The same weights in the backend's fastest form. Ask again after `free` or `set_rounding`."""
        if keras.backend.backend() != "torch" or not is_efficientnet(self.backbone):
            return self
        from train.network.fused import Fused

        return self._with(Fused(self.backbone))

    def cached(self) -> "Network":
        """For a frozen backbone that is shown the same pictures again and again."""
        network = self._with(Cached(self.backbone))
        network.model.run_eagerly = True
        return network

    def _with(self, stand_in: layers.Layer) -> "Network":
        def swap(layer: Any) -> Any:
            return stand_in if layer is self.backbone else layer

        return replace(self, model=keras.models.clone_model(self.model, clone_function=swap))

    def set_dropout(self, rate: float) -> None:
        for layer in self.model.layers:
            if isinstance(layer, layers.Dropout):
                layer.rate = rate

    def set_rounding(self, rounds: bool) -> None:
        for layer in swish_layers(self.backbone):
            if isinstance(layer.activation, BoundedSwish):
                layer.activation = replace(layer.activation, rounds=rounds)
        self.model.predict_function = None

    def round_kernels(self) -> None:
        """To int8's steps for each output channel, so that the export changes none of them."""
        for layer in self.backbone.layers:
            if isinstance(layer, layers.Conv2D | layers.DepthwiseConv2D):
                kernel, *bias = layer.get_weights()
                within = (0, 1) if isinstance(layer, layers.DepthwiseConv2D) else (0, 1, 2)
                step = np.abs(kernel).max(axis=within, keepdims=True) / 127 + 1e-30
                layer.set_weights([np.round(kernel / step) * step, *bias])

    def last_layer(self) -> LastLayer:
        return self.refitted or LastLayer(*self.model.get_layer("logits").get_weights())

    def embed(self, pixels: Pixels) -> Floats:
        # Every batch is filled up, since each new size is compiled anew.
        size = min(PREDICT_BATCH, len(pixels))
        order = np.arange(-(-len(pixels) // size) * size).reshape(-1, size) % len(pixels)
        batches = [self.model.predict_on_batch(pixels[batch].astype(np.float32))[1] for batch in order]
        return np.concatenate(batches)[: len(pixels)].astype(np.float32)

    def predict(self, pixels: Pixels) -> Floats:
        return self.last_layer().probabilities(self.embed(pixels))


def build_network(backbone: Backbone, head: Head, classes: int, *, fetch_weights: bool) -> Network:
    extractor, inner = build_backbone(backbone, fetch_weights=fetch_weights)
    features = extractor.output
    if head.separable_conv:
        features = layers.SeparableConv2D(head.separable_conv, 3, padding="same")(features)
        features = layers.BatchNormalization()(features)
    x = layers.GlobalAveragePooling2D()(features)
    if head.batch_norm:
        x = layers.BatchNormalization()(x)
    if head.unit_length:
        x = layers.UnitNormalization()(x)
    embedding, x = x, layers.Dropout(head.dropout)(x) if head.dropout else x
    for units, dropout in head.dense:
        embedding = _activate(layers.Dense(units)(x), head)
        x = layers.Dropout(dropout)(embedding)
    logits = layers.Dense(classes, name="logits", dtype="float32")(x)
    return Network(keras.Model(extractor.input, [features, embedding, logits]), inner)


def _activate(x: Any, head: Head) -> Any:
    return layers.PReLU()(x) if head.activation == "prelu" else layers.ReLU()(x)
