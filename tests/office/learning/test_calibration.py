import numpy as np
import pytest

from device.vision.memory import Memory
from device.vision.scoring import score
from office.learning.calibration import calibrate
from office.learning.lessons import Lesson
from office.learning.refit import Refit, try_on

LABELS = ["blast", "brown_spot", "tungro", "hispa", "other_rice", "not_rice"]
WIDTH = 120


class World:
    """Embeddings are a sum of looks and noise. Each label has a remembered look, and others are local."""

    def __init__(self, seed):
        self.rng, self.looks = np.random.default_rng(seed), {}
        embeddings = np.concatenate([self.photos({label: 1}, 60) for label in LABELS])
        self.refit = Refit(Memory(embeddings, np.repeat(LABELS, 60).tolist()), LABELS)

    def photos(self, mix, count):
        look = sum(
            part * self.looks.setdefault(name, self.rng.normal(size=WIDTH)) for name, part in mix.items()
        )
        return (look + self.rng.normal(0, 0.7, (count, WIDTH))).astype(np.float32)

    def lessons(self, mixes, count):
        return [
            Lesson(label, row[np.newaxis], "")
            for label, mix in mixes.items()
            for row in self.photos(mix, count)
        ]

    def scores(self, taught, shown):
        refitted = calibrate(self.refit, self.lessons(taught, 20), 0.9)
        return score(try_on(refitted.layer, LABELS, self.lessons(shown, 200)), refitted.thresholds)


@pytest.fixture(params=range(3))
def world(request):
    return World(request.param)


def test_labels_that_cannot_be_told_apart_are_not_diagnosed(world):
    twins = {"blast": {"spots": 1}, "brown_spot": {"spots": 1}}
    assert world.scores(twins, twins).wrong <= 0.05


def test_a_new_disease_as_alike_as_the_taught_ones_stays_unsure(world):
    taught = {label: {"place": 1, label + " here": 0.7} for label in LABELS[:3]}
    assert world.scores(taught, taught).answered > 0.9
    assert world.scores(taught, {"hispa": {"place": 1, "hispa here": 0.7}}).wrong <= 0.05


def test_a_taught_label_does_not_take_in_other_problems_that_look_like_it(world):
    taught = {"blast": {"other_rice": 1, "place": 0.2}, "tungro": {"yellow": 1}}
    assert world.scores(taught, {"other_rice": {"other_rice": 1}}).wrong <= 0.05


def test_a_disease_not_seen_here_is_still_diagnosed(world):
    taught = {"blast": {"spots": 1}, "tungro": {"yellow": 1}}
    unseen = world.scores(taught, {"hispa": {"hispa": 1}})
    assert (unseen.answered > 0.9, unseen.right) == (True, 1)


def test_a_name_that_misleads_here_is_held_back_without_silencing_the_taught(world):
    taught = {"blast": {"hispa": 1, "place": 0.5}, "tungro": {"yellow": 1, "place": 0.5}}
    two_more = {label: {label + " here": 1, "place": 0.5} for label in ("brown_spot", "other_rice")}
    assert world.scores(taught | two_more, taught).answered > 0.8
    assert world.scores(taught, {"brown_spot": {"hispa": 0.7, "other place": 0.7}}).wrong <= 0.05


def test_two_unlike_labels_do_not_vouch_for_a_third(world):
    taught = {"blast": {"spots": 1}, "tungro": {"yellow": 1}}
    assert world.scores(taught, taught).answered > 0.9
    assert world.scores(taught, {"brown_spot": {"spots": 0.7, "brown": 0.9}}).wrong <= 0.05


def test_a_label_of_one_case_does_not_vouch_either(world):
    lessons = world.lessons({"blast": {"spots": 1}, "tungro": {"yellow": 1}}, 20)
    stray = world.lessons({"hispa": {"lines": 1}, "other_rice": {"other_rice": 1}}, 1)
    boldness = [calibrate(world.refit, each, 0.9).layer.boldness[0] for each in (lessons, lessons + stray)]
    assert boldness[1] < 1.25 * boldness[0]


def test_photos_of_no_rice_do_not_make_one_disease_safe_to_name(world):
    taught = {"blast": {"spots": 1}, "not_rice": {"not_rice": 1}}
    assert world.scores(taught, {"blast": {"spots": 1}}).answered == 0
