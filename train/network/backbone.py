"""A pretrained network from RGB pixels, 0 to 255, to a feature map."""

import inspect
from pathlib import Path

import keras
import numpy as np
from huggingface_hub import hf_hub_download
from keras import layers
from safetensors.numpy import load_file

from convert.bounded import BoundedSwish, swish_layers
from device.vision.layers import Floats
from train.network.dinov2 import dinov2_small, load_dinov2
from train.network.timm import load_timm
from train.recipe import Backbone, RecipeError

IMAGENET_MEAN = np.array([0.485, 0.456, 0.406])
IMAGENET_DEVIATION = np.array([0.229, 0.224, 0.225])
DINOV2 = "DINOv2Small"


def build_backbone(settings: Backbone, *, fetch_weights: bool) -> tuple[keras.Model, keras.Model]:
    """The backbone with its preprocessing, and the network inside it."""
    from_hub = settings.pretrained not in (None, "imagenet")
    network = dinov2_small() if settings.name == DINOV2 else _application(settings, from_hub)
    pixels = x = keras.Input((None, None, 3))
    normalization = [layer for layer in network.layers if isinstance(layer, layers.Normalization)]
    if settings.pretrained == "imagenet":
        x = layers.Lambda(inspect.getmodule(getattr(keras.applications, settings.name)).preprocess_input)(x)  # type: ignore[union-attr]
    elif normalization:
        normalization[0].set_weights([IMAGENET_MEAN, IMAGENET_DEVIATION**2, np.array(0)])
        normalization[0].finalize_state()
    else:
        x = layers.Normalization(mean=255 * IMAGENET_MEAN, variance=(255 * IMAGENET_DEVIATION) ** 2)(x)

    if fetch_weights and from_hub:
        (load_dinov2 if settings.name == DINOV2 else load_timm)(network, _tensors(str(settings.pretrained)))
    if settings.activation_bound:
        _bound(network, BoundedSwish(settings.activation_bound))
    return keras.Model(pixels, network(x)), network


def is_efficientnet(network: keras.Model) -> bool:
    return bool(network.name.startswith("efficientnetb"))


def _application(settings: Backbone, from_hub: bool) -> keras.Model:
    build = getattr(keras.applications, settings.name, None)
    if not inspect.isfunction(build):
        raise RecipeError(f"{settings.name} is neither {DINOV2} nor a network of keras.applications")
    options = {"include_top": False, "weights": None if from_hub else settings.pretrained}
    if from_hub and "include_preprocessing" in inspect.signature(build).parameters:
        options["include_preprocessing"] = False
    return build(input_shape=(None, None, 3), **options)


def _tensors(source: str) -> dict[str, Floats]:
    try:
        path = source if Path(source).is_file() else hf_hub_download(source, "model.safetensors")
    except Exception as error:  # The hub's client raises its HTTP library's errors as well as its own.
        raise RecipeError(f"the pretrained weights {source} could not be fetched: {error}") from error
    return {name: tensor.astype(np.float32) for name, tensor in load_file(path).items()}


def _bound(network: keras.Model, swish: BoundedSwish) -> None:
    """Shrink each channel to fit under the ceiling, and let the kernels that read it make up for that.

    Swish is not quite linear above zero, so the network changes a little; tuning mends it.
    """
    if not is_efficientnet(network):
        raise RecipeError("activation_bound is for the EfficientNetB networks only")
    for layer in swish_layers(network):
        if not isinstance(layer, layers.Activation):
            continue
        layer.activation = swish
        norm = network.get_layer(layer.name.replace("activation", "bn"))
        gamma, beta, *statistics = norm.get_weights()
        if readers := _readers(layer.name):
            excess = np.maximum((beta + 5 * np.abs(gamma)) / swish.ceiling, 1)
            norm.set_weights([gamma / excess, beta / excess, *statistics])
            for reader in readers:
                kernel = network.get_layer(reader).kernel
                kernel.assign(kernel * excess[:, np.newaxis])


def _readers(activation: str) -> list[str]:
    block, part = activation.split("_", 1)
    if block in ("stem", "top"):
        return ["block1a_dwconv"] if block == "stem" else []
    return (
        [f"{block}_dwconv"] if part.startswith("expand") else [f"{block}_se_reduce", f"{block}_project_conv"]
    )
