import numpy as np

from device.vision.memory import Memory
from device.vision.ridge import Examples, Ridge

LABELS = ["blast", "tungro", "hispa"]
RNG = np.random.default_rng(0)
LOOKS = RNG.normal(size=(4, 100))


def photos(look, count):
    return (LOOKS[look] + RNG.normal(0, 0.5, (count, 100))).astype(np.float32)


MEMORY = Memory(np.concatenate([photos(look, 40) for look in range(3)]), np.repeat(LABELS, 40).tolist())


def test_it_is_sure_only_of_what_it_was_taught():
    ridge, stranger = Ridge(MEMORY, LABELS), photos(3, 20)
    assert ridge.fit().probabilities(photos(1, 20))[:, 1].min() > 0.95
    assert np.median(ridge.fit().probabilities(stranger).max(axis=1)) < 0.85
    taught = ridge.fit([Examples(photos(3, 10), "hispa", 50)])
    assert taught.probabilities(stranger)[:, 2].min() > 0.95
    assert taught.probabilities(photos(1, 20))[:, 1].min() > 0.95


def test_the_closed_form_is_a_refit_without_that_photo():
    ridge = Ridge(MEMORY, LABELS)
    without_first = ridge.fit([Examples(MEMORY.embeddings[:1], "blast", -1)])
    assert np.allclose(
        ridge.leave_one_out([])[0], without_first.probabilities(MEMORY.embeddings[0]), atol=1e-5
    )
