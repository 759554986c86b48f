"""A Keras EfficientNet as one compiled PyTorch graph over the same weights, for training on a CPU.

Keras's own layers move each feature map through memory several times, and that is most of a CPU's work.
"""

from collections.abc import Callable
from typing import Any

import keras
import torch
from keras import layers
from torch.nn import functional

from convert.bounded import FLOOR, BoundedSwish
from train.recipe import RecipeError

Step = Callable[..., Any]


class Fused(layers.Layer):
    """Stands in for `network`. Make a new one after a layer is frozen, freed or given another activation."""

    def __init__(self, network: keras.Model) -> None:
        super().__init__(autocast=False)
        self.network = network
        torch.compiler.reset()  # Past eight graphs of one function, PyTorch stops compiling.
        self._forward = torch.compile(_translate(network), dynamic=False)
        self.built = True

    def compute_output_shape(self, shape: Any) -> Any:
        return self.network.compute_output_shape(shape)

    def call(self, pixels: Any, training: bool = False) -> Any:
        return self._forward(pixels.permute(0, 3, 1, 2), bool(training)).permute(0, 2, 3, 1).float()


def _translate(network: keras.Model) -> Step:
    places = {id(layer.output): place for place, layer in enumerate(network.layers)}
    steps = [
        (_step(layer), [places[id(source)] for source in keras.tree.flatten(layer.input)])
        for layer in network.layers[1:]
    ]

    def forward(pixels: Any, training: bool) -> Any:
        values = [pixels.float()]
        for step, sources in steps:
            values.append(step(training, *[values[source] for source in sources]))
        return values[-1]

    return forward


def _step(layer: Any) -> Step:  # noqa: C901
    match layer:
        case layers.Conv2D() | layers.DepthwiseConv2D():
            return _convolution(layer)
        case layers.BatchNormalization():
            return _batch_norm(layer)
        case layers.Activation():
            activate = _activation(layer.activation)
            return lambda _, x: activate(x)
        case layers.Rescaling():
            scale = torch.tensor(layer.scale).reshape(-1, 1, 1)
            return lambda _, x: x * scale
        case layers.Normalization():
            mean, variance = (
                value.detach().float().reshape(-1, 1, 1) for value in (layer.mean, layer.variance)
            )
            return lambda _, x: (x - mean) / variance.sqrt()
        case layers.ZeroPadding2D():
            rows, columns = layer.padding
            return lambda _, x: functional.pad(x, (*columns, *rows))
        case layers.GlobalAveragePooling2D():
            return lambda _, x: x.mean((2, 3), keepdim=True)
        case layers.Reshape():
            return lambda _, x: x
        case layers.Dropout():
            rate = layer.rate
            return lambda training, x: x * functional.dropout(x.new_ones(len(x), 1, 1, 1), rate, training)
        case layers.Multiply():
            return lambda _, x, y: x * y
        case layers.Add():
            return lambda _, x, y: x + y
    raise RecipeError(f"{layer.name} cannot be fused")


def _convolution(layer: Any) -> Step:
    depthwise = isinstance(layer, layers.DepthwiseConv2D)
    axes, groups = ((2, 3, 0, 1), layer.kernel.shape[2]) if depthwise else ((3, 2, 0, 1), 1)
    kernel, bias = _tensor(layer.kernel), _tensor(layer.bias) if layer.use_bias else None
    stride, padding = layer.strides[0], layer.kernel_size[0] // 2 if layer.padding == "same" else 0
    activate, dtype = _activation(layer.activation), getattr(torch, keras.config.dtype_policy().compute_dtype)

    def convolve(_: bool, x: Any) -> Any:
        # oneDNN has no fast gradient for a strided depthwise kernel; every position costs a tenth as much.
        skip = stride if depthwise and x.requires_grad else 1
        weights = kernel.permute(axes).to(dtype)
        y = functional.conv2d(x.to(dtype), weights, None, stride // skip, padding, groups=groups)
        y = y[:, :, ::skip, ::skip].float()
        return activate(y if bias is None else y + bias.reshape(-1, 1, 1))

    return convolve


def _batch_norm(layer: Any) -> Step:
    gamma, beta, mean, variance = map(_tensor, layer.weights)
    learns, share, epsilon = layer.trainable, 1 - layer.momentum, layer.epsilon
    return lambda training, x: functional.batch_norm(
        x, mean, variance, gamma, beta, training and learns, share, epsilon
    )


def _activation(activation: Any) -> Step:
    if not isinstance(activation, BoundedSwish):
        known: dict[str, Step] = {"linear": lambda x: x, "silu": functional.silu, "sigmoid": torch.sigmoid}
        return known[activation.__name__]
    ceiling, rounds, step = activation.ceiling, activation.rounds, activation.step

    def swish(x: Any) -> Any:
        x = x.clamp(FLOOR, ceiling)
        return functional.silu(x + (torch.round(x / step) * step - x).detach() if rounds else x)

    return swish


def _tensor(variable: keras.Variable) -> Any:
    return variable.value if variable.trainable else variable.value.detach()
