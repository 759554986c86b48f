"""Trains a plan into a run folder, or resumes it there."""

import time
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import keras
import numpy as np
from PIL import Image

from device.vision.bundle import LAST_LAYER_FILE, read_arrays
from device.vision.layers import Floats, LastLayer
from device.vision.memory import Memory
from device.vision.preprocess import model_views
from device.vision.ridge import Ridge
from train import schedule
from train.batches import Batches, to_remember
from train.dataset import DatasetError, Photo, in_split, load_pixels, open_photo
from train.network.classifier import Network, build_network
from train.predictions import Predictions
from train.progress import console, track
from train.recipe import Augmentation, Phase, Recipe
from train.run import (
    CHECKPOINT_FILE,
    RUN_FILE,
    WEIGHTS_FILE,
    Epoch,
    Plan,
    Run,
    RunError,
    load_arrays,
    save_arrays,
    write_whole,
)

# On a GPU an epoch can take less time than saving it.
CHECKPOINT_EVERY_S = 60


def fit(plan: Plan, folder: Path, workers: int) -> Run:
    if (folder / RUN_FILE).exists():
        if (earlier := Run.load(folder)).plan != plan:
            raise RunError(f"{folder} holds a run with other settings; choose another folder")
        if earlier.finished:
            return earlier
    photos = plan.photos()
    train, labels = in_split(photos, "train"), plan.labels(photos)
    val = [photo for photo in in_split(photos, "val") if plan.target(photo) in labels]
    if len(labels) < 2 or not val:
        raise DatasetError("training needs two or more labels, and enough photos to set some aside as val")
    for photo in track(train, "Checking photos"):
        open_photo(photo)  # A bad file should end the run now, not in an hour.

    keras.utils.set_random_seed(plan.seed)
    run = Run(plan=plan, labels=labels, sources=Counter(photo.source for photo in train))
    network = build_network(plan.recipe.backbone, plan.recipe.head, len(labels), fetch_weights=True)
    run.save(folder)
    _Training(run, folder, network, train, val, workers).complete()
    _finish(run, folder, network, photos)
    return run


def _finish(run: Run, folder: Path, network: Network, photos: Sequence[Photo]) -> None:
    plan, labels = run.plan, run.labels
    if plan.recipe.backbone.quantization_aware:
        network.round_kernels()
    save_arrays(folder / WEIGHTS_FILE, network.model.get_weights())
    network.set_rounding(False)
    network = network.fastest()
    if plan.recipe.last_layer == "ridge":
        remembered, pictures = to_remember(in_split(photos, "train"), plan.recipe)
        layer = Ridge(
            Memory(_embed(network, plan.recipe, pictures), list(map(plan.target, remembered))), labels
        ).fit()
        write_whole(folder / LAST_LAYER_FILE, lambda file: np.savez(file, **layer.arrays()))
        network = replace(network, refitted=layer)
    unseen = [photo for photo in photos if photo.split != "train"] + plan.left_out_photos()
    embeddings = _embed(network, plan.recipe, map(open_photo, unseen))
    Predictions(unseen, labels, network.last_layer().probabilities(embeddings)).save(folder)
    run.finished = True
    run.save(folder)
    for checkpoint in (folder / CHECKPOINT_FILE, *folder.glob("best-*.npz")):
        checkpoint.unlink(missing_ok=True)


def _embed(network: Network, recipe: Recipe, pictures: Iterable[Image.Image]) -> Floats:
    """As a box does it, with the mean of each picture's views."""
    views_of = partial(
        model_views, size=recipe.input_size, both_ways=recipe.both_ways, zoom=recipe.second_zoom
    )
    embeddings = [network.embed(np.stack(view)) for view in zip(*map(views_of, pictures), strict=True)]
    return np.asarray(np.mean(embeddings, axis=0))


def load_network(folder: Path) -> Network:
    run = Run.load_finished(folder)
    network = build_network(
        run.plan.recipe.backbone, run.plan.recipe.head, len(run.labels), fetch_weights=False
    )
    network.model.set_weights(load_arrays(folder / WEIGHTS_FILE))
    if run.plan.recipe.last_layer == "ridge":
        return replace(network, refitted=LastLayer.of(read_arrays(folder / LAST_LAYER_FILE)))
    return network


def prepare(network: Network, recipe: Recipe, phase: Phase) -> tuple[Network, keras.Model]:
    """Sets the network up for a phase. Gives its fastest form, and that compiled to learn."""
    network.free(phase.free_layers, depthwise=phase.free_depthwise)
    # Rounding slows a step, and the last phase is enough to learn to bear it.
    network.set_rounding(recipe.backbone.quantization_aware and phase is recipe.phases[-1])
    if recipe.backbone.quantization_aware:
        network.round_kernels()
    if phase.dropout is not None:
        network.set_dropout(phase.dropout)
    repeats = phase.free_layers == 0 and recipe.augmentation == Augmentation() and not phase.rand_augment
    fast = network.cached() if repeats else network.fastest()
    learner = keras.Model(fast.model.input, fast.model.outputs[2])
    loss = keras.losses.CategoricalCrossentropy(from_logits=True, label_smoothing=recipe.label_smoothing)
    learner.compile(
        keras.optimizers.Adam(phase.rate), loss, metrics=["categorical_accuracy"], run_eagerly=repeats
    )
    learner.optimizer.build(learner.trainable_variables)
    return fast, learner


class _Training:
    def __init__(
        self, run: Run, folder: Path, network: Network, train: list[Photo], val: list[Photo], workers: int
    ) -> None:
        self._run, self._folder, self._network = run, folder, network
        self._train, self._val, self._workers = train, val, workers
        self._recipe = run.plan.recipe
        self._saved_at = -float("inf")

    def complete(self) -> None:
        state = self._read_checkpoint()
        first = self._run.history[-1].phase if state else 0
        for number, phase in list(enumerate(self._recipe.phases))[first:]:
            self._fast, self._learner = prepare(self._network, self._recipe, phase)
            if state and number == first:
                for variable, value in zip(self._variables(), state, strict=True):
                    variable.assign(value)
            self._complete_phase(number, phase)
            self._restore_best(number)
        phases = range(len(self._recipe.phases))
        self._restore_best(
            max(phases, key=lambda number: schedule.best_epoch(self._done(number)).val_accuracy)
        )

    def _complete_phase(self, number: int, phase: Phase) -> None:
        val_pixels = load_pixels(self._val, phase.input_size or self._recipe.input_size)
        val_targets = self._targets(self._val)
        with Batches(self._train, self._targets(self._train), self._recipe, phase, self._workers) as batches:
            while not schedule.is_over(phase, done := self._done(number)):
                title = f"Phase {number + 1}, epoch {len(done) + 1} of {phase.epochs}"
                self._learner.optimizer.learning_rate = rate = schedule.next_rate(phase, done)
                seed = (self._run.plan.seed, number, len(done))
                steps = track(batches.epoch(seed), title, batches.per_epoch)
                logs = self._learner.fit((step for step in steps), verbose=0, shuffle=False).history
                shares = self._fast.predict(val_pixels)
                epoch = Epoch(
                    phase=number,
                    rate=rate,
                    loss=logs["loss"][0],
                    accuracy=logs["categorical_accuracy"][0],
                    val_loss=-np.log(shares[np.arange(len(shares)), val_targets] + 1e-7).mean(),
                    val_accuracy=(shares.argmax(axis=1) == val_targets).mean(),
                )
                self._record(epoch)
                console.print(f"{title}: loss {epoch.loss:.3f}, val accuracy {epoch.val_accuracy:.1%}")

    def _record(self, epoch: Epoch) -> None:
        self._run.history.append(epoch)
        if self._recipe.keep == "best" and schedule.best_epoch(self._done(epoch.phase)) is epoch:
            save_arrays(self._best_file(epoch), self._network.model.get_weights())
        if time.monotonic() - self._saved_at >= CHECKPOINT_EVERY_S:
            arrays = [keras.ops.convert_to_numpy(variable) for variable in self._variables()]
            save_arrays(self._folder / CHECKPOINT_FILE, [np.array(self._run.model_dump_json()), *arrays])
            self._saved_at = time.monotonic()
            bests = {self._best_file(schedule.best_epoch(self._done(n))) for n in range(epoch.phase + 1)}
            for beaten in set(self._folder.glob("best-*.npz")) - bests:
                beaten.unlink()

    def _read_checkpoint(self) -> Sequence[Any]:
        if not (self._folder / CHECKPOINT_FILE).exists():
            return []
        run, *state = load_arrays(self._folder / CHECKPOINT_FILE)
        self._run.history = Run.model_validate_json(str(run)).history
        console.print(f"Resuming after {len(self._run.history)} epochs")
        return state

    def _restore_best(self, phase: int) -> None:
        if self._recipe.keep == "best":
            self._network.model.set_weights(
                load_arrays(self._best_file(schedule.best_epoch(self._done(phase))))
            )

    def _best_file(self, epoch: Epoch) -> Path:
        return self._folder / f"best-{self._run.history.index(epoch)}.npz"

    def _variables(self) -> list[Any]:
        return [*self._network.model.variables, *self._learner.optimizer.variables]

    def _done(self, phase: int) -> list[Epoch]:
        return [epoch for epoch in self._run.history if epoch.phase == phase]

    def _targets(self, photos: Sequence[Photo]) -> Any:
        return np.array([self._run.labels.index(self._run.plan.target(photo)) for photo in photos])
