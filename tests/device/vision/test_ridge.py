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
    local = [Examples(photos(3, 20), "hispa", 200), Examples(photos(0, 20), "blast", 200)]
    taught = Ridge(MEMORY, LABELS, local).fit()
    assert taught.probabilities(stranger)[:, 2].min() > 0.95
    assert taught.probabilities(photos(1, 20))[:, 1].min() > 0.95


def test_the_closed_form_is_a_refit_without_that_photo(monkeypatch):
    monkeypatch.setattr("device.vision.ridge.TOWARDS_PLACE", 0)
    monkeypatch.setattr("device.vision.ridge.LOCAL_PENALTY", 1)
    ridge = Ridge(MEMORY, LABELS)
    without_first = Ridge(MEMORY, LABELS, [Examples(MEMORY.embeddings[:1], "blast", -1)]).fit()
    assert np.allclose(ridge.leave_one_out()[0], without_first.probabilities(MEMORY.embeddings[0]), atol=1e-5)


def test_a_places_own_look_does_not_make_an_untaught_disease_sure(monkeypatch):
    rng = np.random.default_rng(1)
    place, signs = 3 * rng.normal(size=100), rng.normal(size=(3, 100))
    first, second, unknown = (place + sign + rng.normal(0, 0.5, (20, 100)) for sign in signs)
    local = [Examples(first, "blast", 200), Examples(second, "tungro", 200)]

    def lead():
        layer = Ridge(MEMORY, LABELS, local).fit()
        odds = [np.log(layer.probabilities(rows)) for rows in (first, unknown)]
        taught, untaught = ((each.max(axis=1) - each.mean(axis=1)).mean() for each in odds)
        return taught / untaught

    moved = lead()
    monkeypatch.setattr("device.vision.ridge.TOWARDS_PLACE", 0)
    assert moved > 1.05 * lead()
