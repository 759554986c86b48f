from dataclasses import replace

import numpy as np

from device.vision.layers import layer_of, unit_rows
from device.vision.memory import Memory
from device.vision.ridge import Examples, Ridge

LABELS = ["blast", "tungro", "hispa"]
RNG = np.random.default_rng(0)
LOOKS = RNG.normal(size=(5, 100))


def photos(look, count):
    return (LOOKS[look] + RNG.normal(0, 0.5, (count, 100))).astype(np.float32)


MEMORY = Memory(np.concatenate([photos(look, 40) for look in range(3)]), np.repeat(LABELS, 40).tolist())


def test_it_is_sure_only_of_what_it_was_taught():
    ridge, stranger = Ridge(MEMORY, LABELS), photos(3, 20)
    assert ridge.fit().probabilities(photos(1, 20))[:, 1].min() > 0.95
    assert np.median(ridge.fit().probabilities(stranger).max(axis=1)) < 0.85
    taught = ridge.fit_local([Examples(photos(3, 10), "hispa", 400)])
    assert taught.probabilities(stranger)[:, 2].min() > 0.95
    assert taught.probabilities(photos(1, 20))[:, 1].min() > 0.95
    assert taught.probabilities(photos(4, 20)).max() < 0.7


def test_a_places_lessons_leave_photos_from_elsewhere_their_names():
    """Here blast looks as tungro does elsewhere, apart from the look of the place."""
    ridge, place = Ridge(MEMORY, LABELS), LOOKS[3].astype(np.float32)
    layer = ridge.fit_local([Examples(photos(1, 20) + place, "blast", 800)])
    assert set(layer.probabilities(photos(1, 50) + place).argmax(axis=1)) == {0}
    elsewhere = np.concatenate([photos(look, 50) for look in range(3)])
    names = [each.probabilities(elsewhere).argmax(axis=1).tolist() for each in (layer, ridge.fit())]
    assert names[0] == names[1]


def test_a_sign_of_an_untaught_disease_makes_a_local_name_less_sure():
    place = LOOKS[3].astype(np.float32)
    layer = Ridge(MEMORY, LABELS).fit_local([Examples(photos(0, 20) + place, "blast", 800)])
    shown = photos(0, 50) * 0.6 + photos(2, 50) * 0.5 + place
    heedless = replace(layer, taught=np.ones(3))
    doubt = [1 - each.probabilities(shown)[:, 0] for each in (layer, heedless)]
    assert (doubt[0] > doubt[1]).all()


def test_what_is_no_disease_is_as_sure_as_before():
    labels = ["blast", "tungro", "not_rice"]
    ridge, soil = Ridge(Memory(MEMORY.embeddings, np.repeat(labels, 40).tolist()), labels), photos(2, 1)[0]
    layer = ridge.fit_local([Examples(photos(3, 10), "blast", 400)])
    assert np.allclose(layer.probabilities(soil), ridge.fit().probabilities(soil), atol=1e-3)


def test_a_stored_local_layer_answers_alike():
    layer = Ridge(MEMORY, LABELS).fit_local([Examples(photos(3, 10), "hispa", 400)])
    mixed = (photos(3, 50) + photos(0, 50)) / 2
    assert np.allclose(layer_of(layer.arrays()).probabilities(mixed), layer.probabilities(mixed), atol=0.02)


def test_the_closed_form_is_a_refit_without_that_photo():
    ridge, local = Ridge(MEMORY, LABELS), [Examples(photos(3, 10), "hispa", 400)]
    first = unit_rows(MEMORY.embeddings[0], ridge.fit().standard)
    # A local photo of weight -1 cancels its remembered twin's share in the labels' columns.
    without_first = ridge.fit_local([*local, Examples(MEMORY.embeddings[:1], "blast", -1)])
    assert np.allclose(ridge.leave_one_out(local)[0, 3:6], (first @ without_first.columns)[3:6], atol=1e-5)
