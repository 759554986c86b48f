"""timm's EfficientNet and MobileNet weights, laid onto the Keras networks tensor for tensor."""

import re
from collections.abc import Mapping

import keras
from keras import layers

from device.vision.layers import Floats
from train.recipe import RecipeError

# The order in which timm's layers run. A first block has no expansion, so its names differ.
_BLOCK = ("conv", "conv_pw", "bn1", "conv_dw", "bn2", "se.conv_reduce", "se.conv_expand", "conv_pwl", "bn3")
_FIRST_BLOCK = ("conv_dw", "bn1", "se.conv_reduce", "se.conv_expand", "conv_pw", "bn2")
_TENSORS = {
    "kernel": "weight",
    "bias": "bias",
    "gamma": "weight",
    "beta": "bias",
    "moving_mean": "running_mean",
    "moving_variance": "running_var",
}
TORCH_EPSILON = 1e-5


def load_timm(network: keras.Model, tensors: Mapping[str, Floats]) -> None:
    kinds = (layers.Conv2D, layers.DepthwiseConv2D, layers.BatchNormalization)
    weighted = [layer for layer in network.layers if isinstance(layer, kinds)]
    # timm's list is the longer one where its classifier begins with a convolution.
    for layer, name in zip(weighted, _in_running_order(tensors), strict=False):
        axes = (2, 3, 0, 1) if isinstance(layer, layers.DepthwiseConv2D) else (2, 3, 1, 0)
        for variable in layer.weights:
            tensor = tensors.get(f"{name}.{_TENSORS[variable.name]}")
            if tensor is not None and tensor.ndim == 4:
                tensor = tensor.transpose(axes)
            if tensor is None or tensor.shape != variable.shape:
                raise RecipeError(f"the pretrained weights do not fit {network.name} at {layer.name}")
            variable.assign(tensor)
        # Of these, only the EfficientNets were trained in TensorFlow, with Keras's epsilon.
        if isinstance(layer, layers.BatchNormalization) and "efficientnet" not in network.name:
            layer.epsilon = TORCH_EPSILON


def _in_running_order(tensors: Mapping[str, Floats]) -> list[str]:
    places = {
        (int(found[1]), int(found[2])) for key in tensors if (found := re.match(r"blocks\.(\d+)\.(\d+)", key))
    }
    blocks = [
        f"blocks.{stage}.{repeat}.{part}"
        for stage, repeat in sorted(places)
        for part in (_BLOCK if stage else _FIRST_BLOCK)
        if f"blocks.{stage}.{repeat}.{part}.weight" in tensors
    ]
    return ["conv_stem", "bn1", *blocks, "conv_head", "bn2"]
