from dataclasses import replace

import pytest

from convert.check import Fidelity, require_sound
from convert.thresholds import set_thresholds
from device.vision.bundle import NEVER, Bundle, BundleError
from device.vision.scoring import Trial, score


def trials(count, guess, confidence):
    return [Trial("blast", {"other_rice": 1 - confidence, guess: confidence})] * count


def test_the_worst_source_sets_the_threshold():
    easy = trials(1000, "blast", 0.95)
    hard = trials(10, "tungro", 0.9) + trials(10, "not_rice", 0.7) + trials(80, "blast", 0.6)
    thresholds = set_thresholds({"easy": easy, "hard": hard})
    assert thresholds.diagnosed == 0.901
    assert (score(hard, thresholds).wrong, score(easy, thresholds).answered) == (0, 1)
    assert (thresholds.not_rice, score(hard, thresholds).called_not_rice) == (0.701, 0)


def test_without_a_left_out_source_nothing_is_diagnosed():
    assert set_thresholds({}).diagnosed == NEVER


@pytest.mark.parametrize(("agreement", "int8_f1"), [(0.89, 0.8), (0.99, 0.76)])
def test_a_damaged_export_is_refused(agreement, int8_f1):
    with pytest.raises(BundleError, match="int8 damages"):
        require_sound(Bundle.load(), Fidelity(agreement=agreement, float_macro_f1=0.8, int8_macro_f1=int8_f1))


def test_an_export_over_six_megabytes_is_refused():
    large = replace(Bundle.load(), backbone=bytes(6_000_001))
    with pytest.raises(BundleError, match="over the limit"):
        require_sound(large, Fidelity(agreement=1, float_macro_f1=1, int8_macro_f1=1))
