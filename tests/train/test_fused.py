"""Keras picks its backend once, so the check runs in a process of its own."""

import os
import subprocess
import sys


def test_the_fused_network_computes_and_learns_as_the_keras_one():
    subprocess.run([sys.executable, __file__], env=os.environ | {"KERAS_BACKEND": "torch"}, check=True)


def check():
    import keras
    import torch

    from train.network.classifier import build_network
    from train.network.fused import Fused
    from train.recipe import load_recipe

    keras.utils.set_random_seed(0)
    recipe = load_recipe("field")
    network = build_network(recipe.backbone, recipe.head, 3, fetch_weights=False)
    assert any(isinstance(layer, Fused) for layer in network.fastest().model.layers)
    # These blocks hold every kind of layer, and compile in a fraction of the time.
    blocks = keras.Model(network.backbone.input, network.backbone.get_layer("block2b_add").output)
    blocks.get_layer("block2b_drop").rate = 0
    blocks.get_layer("stem_bn").trainable = False
    start, pixels, direction = blocks.get_weights(), torch.rand(4, 32, 32, 3) * 255, torch.randn(4, 8, 8, 24)

    def step(model):
        blocks.set_weights(start)
        features = model(pixels, training=True)
        kernels = [weight.value for weight in blocks.trainable_weights if weight.name == "kernel"]
        gradients = torch.autograd.grad((features * direction).sum(), kernels)
        return [features, *gradients, *(weight.value.clone() for weight in blocks.non_trainable_weights)]

    for fused, plain in zip(step(Fused(blocks)), step(blocks), strict=True):
        torch.testing.assert_close(fused, plain, rtol=0, atol=2e-3 * float(plain.detach().abs().max()) + 1e-6)


if __name__ == "__main__":
    check()
