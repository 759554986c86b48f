"""Pictures of an evaluation."""

from collections.abc import Sequence

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator
from sklearn.calibration import calibration_curve
from sklearn.metrics import ConfusionMatrixDisplay, auc, roc_curve

from device.vision.scoring import Trial
from train.evaluation.statistics import CALIBRATION_BINS, confidence_and_hits
from train.run import Epoch


def confusion_matrix(trials: Sequence[Trial]) -> Figure:
    figure = Figure((9, 8), layout="constrained")
    ConfusionMatrixDisplay.from_predictions(
        [trial.truth for trial in trials],
        [trial.guess for trial in trials],
        ax=figure.subplots(),
        cmap="Greens",
        colorbar=False,
        xticks_rotation="vertical",
    )
    return figure


def training_curves(history: Sequence[Epoch]) -> Figure:
    figure = Figure((11, 4), layout="constrained")
    numbers = range(1, len(history) + 1)
    for axes, measure in zip(figure.subplots(1, 2), ("accuracy", "loss"), strict=True):
        axes.plot(numbers, [getattr(epoch, measure) for epoch in history], ".-", label="train, augmented")
        axes.plot(numbers, [getattr(epoch, f"val_{measure}") for epoch in history], ".-", label="val")
        for number in numbers[:-1]:
            if history[number].phase != history[number - 1].phase:
                axes.axvline(number + 0.5, color="grey", linestyle=":")
        axes.set(xlabel="epoch", ylabel=measure)
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
        axes.legend()
    return figure


def trust_curves(trials: Sequence[Trial]) -> Figure:
    """ROC for each class, risk against coverage, and calibration."""
    figure = Figure((15, 5), layout="constrained")
    roc, risk, calibration = figure.subplots(1, 3)
    for place, label in enumerate(trials[0].probabilities):
        is_label = [trial.truth == label for trial in trials]
        if any(is_label) and not all(is_label):
            false, true, _ = roc_curve(is_label, [trial.probabilities[label] for trial in trials])
            roc.plot(false, true, "-" if place < 10 else "--", label=f"{label} {auc(false, true):.2f}")
            roc.legend(title="area", fontsize="small", loc="lower right")
    roc.set(title="ROC", xlabel="false positive rate", ylabel="true positive rate")

    confidence, hits = confidence_and_hits(trials)
    answered = np.arange(1, len(trials) + 1)
    risk.plot(answered / len(trials), np.cumsum(~hits[np.argsort(-confidence)]) / answered)
    risk.set(title="Risk and coverage", xlabel="share answered, surest first", ylabel="share of those wrong")

    right, claimed = calibration_curve(
        hits, np.minimum(confidence, 1), n_bins=CALIBRATION_BINS, pos_label=True, strategy="uniform"
    )
    calibration.plot([0, 1], [0, 1], ":", color="grey")
    calibration.plot(claimed, right, ".-")
    calibration.set(title="Calibration", xlabel="confidence", ylabel="share right")
    return figure
