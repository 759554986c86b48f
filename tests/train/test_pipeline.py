"""Fit, kill, resume, convert, evaluate and diagnose, on a real EfficientNetB0 with stand-in weights."""

import json
import re
import shutil
import subprocess
import sys
import time

import numpy as np
import pytest
from click.testing import CliRunner
from PIL import Image
from safetensors.numpy import save_file

from device.cli import main as dhan
from train.cli import main
from train.dataset import load_photos, load_pixels
from train.predictions import Predictions
from train.recipe import SHIPPED, load_recipe
from train.run import Run, load_arrays

RECIPE = """
input_size = 64
batch_size = 8
balance = "sampling"
keep = "best"
last_layer = "ridge"
both_ways = true
second_zoom = 1.5
backbone = {{ pretrained = "{weights}", activation_bound = 16, quantization_aware = true }}
head = {{ dropout = 0.1 }}
augmentation = {{ turn = 180 }}
phases = [
    {{ free_layers = 0, epochs = 4, rate = 0.01, cosine = true }},
    {{ free_layers = 0, epochs = 1, rate = 0.001 }},
]
"""
TIMM_LAYERS = {"stem_conv": "conv_stem", "stem_bn": "bn1", "top_conv": "conv_head", "top_bn": "bn2"}
TIMM_PARTS = {"dwconv": "conv_dw", "se_reduce": "se.conv_reduce", "se_expand": "se.conv_expand"}
TIMM_FIRST = TIMM_PARTS | {"bn": "bn1", "project_conv": "conv_pw", "project_bn": "bn2"}
TIMM_LATER = TIMM_PARTS | {
    "expand_conv": "conv_pw",
    "expand_bn": "bn1",
    "bn": "bn2",
    "project_conv": "conv_pwl",
    "project_bn": "bn3",
}
TIMM_TENSORS = {
    "kernel": "weight",
    "gamma": "weight",
    "beta": "bias",
    "moving_mean": "running_mean",
    "moving_variance": "running_var",
}


def timm_name(layer):
    if not (found := re.fullmatch(r"block(\d)([a-z])_(\w+)", layer)):
        return TIMM_LAYERS.get(layer)
    stage = int(found[1]) - 1
    return f"blocks.{stage}.{ord(found[2]) - ord('a')}.{(TIMM_LATER if stage else TIMM_FIRST)[found[3]]}"


def train_cli(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


@pytest.fixture(scope="module")
def stand_in(class_folders, tmp_path_factory):
    """Random weights in timm's layout, with batch norms that keep the signal alive."""
    import keras

    from train.network.backbone import build_backbone
    from train.recipe import Backbone

    keras.utils.set_random_seed(0)
    model, network = build_backbone(Backbone(), fetch_weights=False)
    for layer in network.layers:
        if isinstance(layer, keras.layers.BatchNormalization):
            layer.momentum = 0
            layer.gamma.assign(layer.gamma * (0.1 if re.match(r"block\d[b-d]_project", layer.name) else 1))
            layer.beta.assign(layer.beta + (0 if re.search("project|top", layer.name) else 2))
    model(load_pixels(load_photos(class_folders), 64).astype(np.float32), training=True)
    tensors = {}
    for layer in network.layers:
        for variable in layer.weights if layer.weights and timm_name(layer.name) else []:
            axes = (2, 3, 0, 1) if "dwconv" in layer.name else (3, 2, 0, 1)
            value = variable.numpy().transpose(axes) if variable.ndim == 4 else variable.numpy()
            tensors[f"{timm_name(layer.name)}.{TIMM_TENSORS.get(variable.name, 'bias')}"] = value.copy()
    folder = tmp_path_factory.mktemp("recipe")
    save_file(tensors, folder / "weights.safetensors")
    (folder / "tiny.toml").write_text(RECIPE.format(weights=folder / "weights.safetensors"))
    return folder / "tiny.toml", network.get_weights()


@pytest.fixture(scope="module")
def run(class_folders, stand_in, tmp_path_factory):
    folder = tmp_path_factory.mktemp("run")
    fitted = train_cli("fit", class_folders, "--recipe", stand_in[0], "--out", folder, "--workers", 1)
    assert (fitted.exit_code, fitted.stdout) == (0, f"{folder}\n")
    return folder


def test_pretrained_weights_land_on_their_layers(run, stand_in):
    from train.fit import load_network

    loaded = load_network(run).backbone.get_weights()
    for one, other in zip(loaded, stand_in[1], strict=True):
        half_a_step = np.abs(other).max() / 254 if other.ndim == 4 else 0
        assert np.allclose(one, other, atol=half_a_step + 1e-6)


def test_a_quantization_aware_run_ends_with_kernels_that_int8_holds_exactly(run):
    from train.fit import load_network

    backbone = load_network(run).backbone
    for name, within in (("block3a_dwconv", (0, 1)), ("top_conv", (0, 1, 2))):
        [kernel] = backbone.get_layer(name).get_weights()
        steps = kernel / np.abs(kernel).max(axis=within, keepdims=True) * 127
        assert np.allclose(steps, np.round(steps), atol=1e-3)


def test_a_killed_fit_resumes_to_the_same_weights(run, class_folders, stand_in, tmp_path):
    arguments = ["fit", class_folders, "--recipe", stand_in[0], "--out", tmp_path, "--workers", "1"]
    with subprocess.Popen(
        [sys.executable, "-c", "from train.cli import main; main()", *arguments]
    ) as fitting:
        while not (tmp_path / "checkpoint.npz").exists():
            assert fitting.poll() is None
            time.sleep(0.02)
        fitting.kill()
    assert "has not finished" in train_cli("evaluate", tmp_path).stderr
    assert "other settings" in train_cli(*arguments, "--seed", 1).stderr
    assert "Resuming after 1 epochs" in train_cli(*arguments).stderr
    assert len(Run.load(tmp_path).history) == 5
    for one, other in zip(
        load_arrays(run / "weights.npz"), load_arrays(tmp_path / "weights.npz"), strict=True
    ):
        assert np.allclose(one, other, atol=1e-5)


def test_a_converted_run_is_evaluated_and_diagnoses(run, class_folders, tmp_path):
    bundle = tmp_path / "bundle"
    assert train_cli("convert", run, "--out", bundle, "--threshold", 0.6).exit_code == 0
    for model in ([run], [bundle, class_folders]):
        scores = json.loads(train_cli("evaluate", *model, "--json", "--out", tmp_path / "scores").stdout)
        assert (scores["photos"], scores["macro_f1"], scores["classes"]["tungro"]["recall"]) == (9, 1, 1)
    assert all(Image.open(tmp_path / "scores" / name).width > 500 for name in ("confusion.png", "curves.png"))
    said = CliRunner().invoke(
        dhan, ["diagnose", str(class_folders / "tungro/0.png"), "--model", str(bundle), "--json"]
    )
    assert json.loads(said.stdout)["label"] == "tungro"


def test_compare_times_a_runs_network(run):
    [row] = json.loads(train_cli("compare", run, "--json").stdout).values()
    assert (row["test_f1"], row["float_ms"] > 0) == (1, True)


def test_an_export_that_answers_differently_is_not_written(run, tmp_path):
    folder = shutil.copytree(run, tmp_path / "run")
    exact = Predictions.load(folder)
    Predictions(exact.photos, exact.labels, np.roll(exact.probabilities, 1, axis=1)).save(folder)
    refused = train_cli("convert", folder)
    assert (refused.exit_code, (folder / "bundle").exists()) == (1, False)
    assert "int8 damages" in refused.stderr


def test_the_papers_network_is_as_published():
    from train.network.classifier import build_network

    recipe = load_recipe("paper")
    network = build_network(recipe.backbone, recipe.head, 5, fetch_weights=False)
    network.free(0)
    head = 2 * 1280 + (1280 + 1) * 128 + (128 + 1) * 64 + (64 + 1) * 5
    assert sum(np.prod(weight.shape) for weight in network.model.trainable_weights) == head
    network.free(recipe.phases[1].free_layers)
    assert sum(layer.trainable for layer in network.backbone.layers) == 20


@pytest.mark.parametrize("name", sorted(path.stem for path in SHIPPED.glob("*.toml")))
def test_every_shipped_recipe_builds_its_network(name):
    from train.network.classifier import build_network

    recipe = load_recipe(name)
    network = build_network(recipe.backbone, recipe.head, 12, fetch_weights=False)
    assert network.model.outputs[2].shape == (None, 12)
    assert network.last_layer().weights.shape == (network.model.outputs[1].shape[1], 12)


def test_a_frozen_backbone_sees_each_picture_once_and_its_head_still_learns():
    from train.fit import prepare
    from train.network.classifier import build_network

    recipe = load_recipe("rice-filter")
    network = build_network(recipe.backbone, recipe.head, 2, fetch_weights=False)
    pixels = np.random.default_rng(0).integers(0, 256, (4, 32, 32, 3), np.uint8)
    fast, learner = prepare(network, recipe, recipe.phases[0])
    expected = network.embed(pixels)
    assert np.allclose(fast.embed(pixels), expected, rtol=1e-3, atol=1e-4 * np.abs(expected).max())
    network.backbone.call = None
    learner.fit(pixels[::-1], np.eye(2)[[0, 0, 0, 1]], verbose=0)
    assert network.last_layer().bias[0] > 0
