"""From a finished run to a checked bundle, with its thresholds, scores and memory."""

import hashlib
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from PIL import Image

from convert.check import compare, require_sound
from convert.quantize import quantize
from convert.thresholds import UNSET, set_thresholds
from device.vision.bundle import About, Bundle, Thresholds
from device.vision.classifier import Classifier
from device.vision.memory import Memory
from device.vision.preprocess import model_input
from device.vision.scoring import Trial, score
from train.batches import to_remember
from train.dataset import in_split, load_photos
from train.fit import load_network
from train.predictions import Predictions, bundle_trials, by_source
from train.run import Run, RunError

CALIBRATION_PHOTOS = 200


def package(folder: Path, others: Sequence[Bundle], threshold: float | None) -> tuple[Bundle, Memory]:
    """`others` were trained like this run, each without some sources; they set its thresholds."""
    run = Run.load_finished(folder)
    if run.plan.recipe.task != "labels":
        raise RunError(f"{folder} only tells rice from other things, so a box cannot use it")
    left_out = _left_out_trials([Classifier(other) for other in others], run)
    photos = run.plan.photos()
    remembered, pictures = to_remember(in_split(photos, "train"), run.plan.recipe)
    classifier = Classifier(bundle := _export(folder, run, pictures[:CALIBRATION_PHOTOS]))

    if run.plan.left_out:
        left_out |= _left_out_trials([classifier], run)
    thresholds = set_thresholds(left_out)
    if threshold:
        thresholds = Thresholds(
            diagnosed=threshold, not_rice=thresholds.not_rice, set_on="the maintainer's word"
        )
    exact = Predictions.load(folder).trials()
    scores: dict[str, object] = {}
    for split in ("val", "test"):
        if chosen := [photo for photo in in_split(photos, split) if photo in exact]:
            trials = list(bundle_trials(classifier, chosen).values())
            fidelity = compare([exact[photo] for photo in chosen], trials, thresholds)
            if split == "val":
                require_sound(bundle, fidelity)
            scores[split] = score(trials, thresholds).model_dump() | fidelity.model_dump()
    scores["left_out"] = {
        source: score(trials, thresholds).model_dump() for source, trials in left_out.items()
    }

    embeddings = np.stack([classifier.look(picture).embedding for picture in pictures])
    about = bundle.about.model_copy(update={"thresholds": thresholds, "scores": scores})
    return replace(bundle, about=about), Memory(embeddings, [photo.label for photo in remembered])


def _export(folder: Path, run: Run, calibration: Sequence[Image.Image]) -> Bundle:
    recipe, network = run.plan.recipe, load_network(folder)
    samples = np.stack([model_input(picture, recipe.input_size) for picture in calibration])
    backbone = quantize(network.model, network.backbone, samples)
    about = About(
        version=f"{recipe.name}-{hashlib.sha256(backbone).hexdigest()[:8]}",
        labels=run.labels,
        input_size=recipe.input_size,
        both_ways=recipe.both_ways,
        second_zoom=recipe.second_zoom,
        thresholds=UNSET,
        training={
            **run.plan.model_dump(mode="json", exclude={"data"}, exclude_defaults=True),
            **run.model_dump(mode="json", include={"sources", "history"}),
        },
    )
    return Bundle(about, backbone, network.last_layer())


def _left_out_trials(classifiers: Sequence[Classifier], run: Run) -> dict[str, list[Trial]]:
    """Thresholds are tuned on these, so the sources' `test` photos take no part."""
    photos = [photo for photo in load_photos(run.plan.data) if photo.split != "test"]
    trials: dict[str, list[Trial]] = {}
    for classifier in classifiers:
        about = classifier.bundle.about
        if not (unseen := [photo for photo in photos if photo.source in about.training.get("left_out", [])]):
            raise RunError(
                f"{about.version} left none of this run's sources out, so it cannot set thresholds"
            )
        trials |= by_source(bundle_trials(classifier, unseen))
    return trials
