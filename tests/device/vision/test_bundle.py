import json
import shutil
from contextlib import suppress
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

from device.vision.bundle import SHIPPED, Bundle, BundleError
from device.vision.classifier import Classifier
from device.vision.heatmap import heat_map
from device.vision.layers import LastLayer, LocalLayer
from device.vision.memory import Memory
from device.vision.preprocess import model_views
from rules.labels import CLASSES
from tests.mangling import mangled
from tests.models import leaf_photo


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(SHIPPED, tmp_path / "bundle")


def test_the_shipped_bundle_is_small_whole_and_all_integer():
    bundle = Bundle.load()
    assert bundle.about.labels == list(CLASSES)
    assert sum(file.stat().st_size for file in SHIPPED.iterdir()) <= 6_000_000
    assert set(Memory.load(SHIPPED, bundle).labels) == set(CLASSES)
    tensors = Classifier(bundle)._interpreter.get_tensor_details()
    assert {tensor["dtype"] for tensor in tensors} == {np.int8, np.int32}


def test_a_views_embedding_is_the_mean_of_its_feature_map_and_gives_a_heat_map():
    bundle, photo = Bundle.load(), leaf_photo()
    bundle.about.both_ways = False
    seen = Classifier(bundle).look(photo)
    assert np.allclose(seen.features.mean(axis=(0, 1)), seen.embedding, atol=0.1)
    assert sum(seen.probabilities.values()) == pytest.approx(1, abs=1e-5)
    tinted = np.abs(np.asarray(heat_map(photo, seen, bundle, "brown_spot"), float) - np.asarray(photo))
    assert tinted[168:312].mean() > 2 * tinted[:60].mean()


@pytest.mark.parametrize("name", ["bundle.json", "backbone.tflite", "last_layer.npz"])
@pytest.mark.parametrize("keep", [None, 0, 0.5])
def test_a_missing_or_cut_file_is_refused(folder, name, keep):
    content = (folder / name).read_bytes()
    (folder / name).unlink()
    if keep is not None:
        (folder / name).write_bytes(content[: int(len(content) * keep)])
    with pytest.raises(BundleError, match=str(folder)):
        Bundle.load(folder)


def test_a_later_format_is_refused(folder):
    about = folder / "bundle.json"
    about.write_text(about.read_text().replace('"format": 1', '"format": 2'))
    with pytest.raises(BundleError, match="format"):
        Bundle.load(folder)


@pytest.mark.parametrize(
    ("layer", "words"),
    [
        (LastLayer(np.zeros((1280, 3)), np.zeros(3)), "one column for each label"),
        (LastLayer(np.full((1280, 12), np.nan), np.zeros(12)), "not numbers"),
        (LastLayer(np.zeros((64, 12)), np.zeros(12)), "does not fit"),
        (LastLayer(np.zeros((1280, 12)), np.zeros(12), np.zeros((2, 1280))), "centre and scale"),
        (LocalLayer(np.ones((1280, 36)), np.ones((2, 1280)), *np.ones((2, 12))), "one column for each label"),
        (LocalLayer(np.ones((1280, 37)), np.ones((2, 1280)), *np.full((2, 12), np.inf)), "not numbers"),
        (LocalLayer(np.ones((1280, 37)), np.ones((2, 64)), *np.ones((2, 12))), "centre and scale"),
        (LocalLayer(np.ones((64, 37)), np.ones((2, 64)), *np.ones((2, 12))), "does not fit"),
    ],
)
def test_a_last_layer_that_does_not_fit_is_refused(tmp_path, layer, words):
    replace(Bundle.load(), last_layer=layer).save(tmp_path)
    with pytest.raises(BundleError, match=words):
        Classifier(Bundle.load(tmp_path))


def test_memory_comes_back_close_and_only_for_its_own_backbone(tmp_path):
    bundle = Bundle.load()
    memory = Memory(np.random.default_rng(0).random((5, 1280), np.float32), ["blast"] * 5)
    (tmp_path / "memory.npz").write_bytes(memory.to_bytes(bundle))
    assert np.allclose(Memory.load(tmp_path, bundle).embeddings, memory.embeddings, atol=0.02)
    with pytest.raises(BundleError, match="another backbone"):
        Memory.load(tmp_path, replace(bundle, backbone=b"other"))


@pytest.mark.parametrize("name", ["last_layer.npz", "memory.npz"])
def test_mangled_arrays_come_back_the_same_or_are_refused(folder, name):
    def arrays():
        bundle = Bundle.load(folder)
        return (
            bundle.last_layer.weights if name == "last_layer.npz" else Memory.load(folder, bundle).embeddings
        )

    content, sound = (folder / name).read_bytes(), arrays()
    for seed in range(200):
        (folder / name).write_bytes(mangled(content, seed))
        with suppress(BundleError):
            assert np.array_equal(arrays(), sound)


@pytest.mark.parametrize("slip", ['"blasu"', '"hispa"'])
def test_an_unknown_or_repeated_label_is_refused(folder, slip):
    about = folder / "bundle.json"
    about.write_text(about.read_text().replace('"blast"', slip, 1))
    with pytest.raises(BundleError, match="labels"):
        Bundle.load(folder)


def test_the_second_view_is_the_middle_upside_down():
    photo = Image.new("RGB", (600, 300), "red")
    photo.paste("green", (140, 65, 460, 150))
    photo.paste("blue", (140, 150, 460, 235))
    whole, middle = model_views(photo, 64, both_ways=True, zoom=2)
    assert whole[0, 0].tolist() == [255, 0, 0]
    assert (middle[0, 0].tolist(), middle[-1, -1].tolist()) == ([0, 0, 255], [0, 128, 0])
    assert len(model_views(photo, 64, both_ways=False, zoom=2)) == 1


def test_a_bundle_that_states_no_zoom_looks_at_the_whole_frame_both_ways(folder):
    about = json.loads((folder / "bundle.json").read_text())
    about.pop("second_zoom", None)
    (folder / "bundle.json").write_text(json.dumps(about))
    classifier, photo = Classifier(Bundle.load(folder)), leaf_photo(size=(224, 224))
    upright, turned = classifier.look(photo), classifier.look(photo.rotate(180))
    assert upright.probabilities == pytest.approx(turned.probabilities, abs=1e-5)
