import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import f1_score

from device.vision.bundle import Thresholds
from device.vision.scoring import Trial, score, threshold_for_wrong

NAMES = ["blast", "tungro", "other_rice", "not_rice"]


def trial(truth, guess, confidence=0.9, spoilt=False):
    return Trial(truth, dict.fromkeys(NAMES, (1 - confidence) / 3) | {guess: confidence}, spoilt)


def at(threshold):
    return Thresholds(diagnosed=max(threshold, 0.01), not_rice=0.8, set_on="")


trials = st.lists(
    st.builds(trial, st.sampled_from(NAMES), st.sampled_from(NAMES), st.floats(0.3, 1)),
    min_size=1,
    max_size=40,
)


def test_scores_count_what_the_box_would_say():
    scores = score(
        [
            trial("blast", "blast"),
            trial("blast", "blast", spoilt=True),
            trial("blast", "tungro", 0.5),
            trial("tungro", "not_rice"),
            trial("not_rice", "blast"),
        ],
        at(0.8),
    )
    assert (scores.accuracy, scores.answered, scores.right) == (0.4, 0.25, 0.5)
    assert (scores.wrong, scores.called_not_rice) == (0.2, 0.25)


@given(trials)
def test_macro_f1_is_scikit_learns_over_the_labels_that_occur(trials):
    truth, guesses = [one.truth for one in trials], [one.guess for one in trials]
    expected = f1_score(truth, guesses, labels=sorted(set(truth)), average="macro")
    assert score(trials, at(0.5)).macro_f1 == pytest.approx(expected, abs=2e-4)


@given(trials, st.sampled_from([0, 0.05, 0.25]))
def test_a_threshold_keeps_its_promise(trials, limit):
    assert score(trials, at(threshold_for_wrong(trials, limit))).wrong <= limit


def test_a_threshold_is_no_higher_than_it_must_be():
    trials = [
        trial("blast", "tungro", 0.6),
        trial("blast", "tungro", 0.9),
        *[trial("blast", "blast", 0.7)] * 8,
    ]
    assert 0.6 < threshold_for_wrong(trials, 2 / 11) < 0.601
    assert 0.75 < threshold_for_wrong(trials, 1.5 / 11) < 0.751
    assert 0.9 < threshold_for_wrong(trials, 0.09) < 0.901
    assert threshold_for_wrong(trials, 0.1) > 0.8, "one in ten so far does not promise one in ten"
    assert threshold_for_wrong(trials[:2], 0.2, among=10) == threshold_for_wrong(trials, 0.2)
