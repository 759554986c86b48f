import numpy as np
import pytest

from device.vision.bundle import NEVER, Thresholds
from device.vision.classifier import Sighting
from device.vision.finding import decide, pool
from rules.labels import CLASSES

THRESHOLDS = Thresholds(diagnosed=0.8, not_rice=0.7, set_on="a test")


def shares(**named):
    return dict.fromkeys(CLASSES, 0.0) | named


def leaf(fault=None, **named):
    return Sighting(shares(**named), np.zeros(1), np.zeros((1, 1, 1)), fault, np.zeros((1, 1, 3), np.uint8))


@pytest.mark.parametrize(
    ("named", "status", "label"),
    [
        ({"blast": 0.8, "tungro": 0.2}, "diagnosed", "blast"),
        ({"blast": 0.79, "tungro": 0.21}, "unsure", None),
        ({"healthy": 1.0}, "diagnosed", "healthy"),
        ({"other_rice": 0.99, "blast": 0.01}, "unsure", None),
        ({"not_rice": 0.7, "blast": 0.3}, "not_rice", None),
        ({"not_rice": 0.69, "blast": 0.31}, "unsure", None),
    ],
)
def test_statuses(named, status, label):
    finding = decide(shares(**named), THRESHOLDS)
    assert (finding.status, finding.label) == (status, label)
    assert set(finding.probabilities) == set(CLASSES)


def test_the_shortlist_holds_only_labels_likeliest_first():
    finding = decide(shares(other_rice=0.4, not_rice=0.2, hispa=0.1, tungro=0.25, blast=0.05), THRESHOLDS)
    assert finding.shortlist == ["tungro", "hispa", "blast"]


def test_never_means_never():
    assert decide(shares(blast=1.0), THRESHOLDS.model_copy(update={"diagnosed": NEVER})).status == "unsure"


def test_leaves_that_disagree_give_no_diagnosis():
    finding = pool([leaf(blast=1.0), leaf(tungro=1.0)], THRESHOLDS)
    assert (finding.status, finding.leaves, finding.confidence) == ("unsure", 2, 0.5)


def test_a_clear_leaf_settles_a_doubtful_one_but_repeating_a_leaf_does_not():
    doubtful = leaf(blast=0.55, tungro=0.45)
    assert pool([doubtful, leaf(blast=0.99, tungro=0.01)], THRESHOLDS).label == "blast"
    assert pool([doubtful] * 6, THRESHOLDS).confidence == 0.55


def test_spoilt_and_riceless_photos_do_not_count():
    finding = pool([leaf("dark", tungro=1.0), leaf(not_rice=1.0), leaf(blast=1.0)], THRESHOLDS)
    assert (finding.label, finding.leaves) == ("blast", 1)


def test_a_spoilt_photo_is_never_diagnosed():
    finding = pool([leaf("blurred", blast=1.0)], THRESHOLDS)
    assert (finding.status, finding.label, finding.fault) == ("retake", None, "blurred")
