import json

import numpy as np
import pytest
from click.testing import CliRunner

import train.fit
from device.vision.scoring import Trial
from train.cli import main
from train.dataset import load_photos, write_manifest
from train.evaluation.statistics import calibration_error, interval, shared_classes_only
from train.predictions import Predictions
from train.recipe import load_recipe
from train.run import Plan, Run

LABELS = ["tungro", "healthy", "not_rice"]


def guessing(plan, folder, workers=1, blind_to=None):
    """Writes the run of a model that is right except on left-out sources and on one label."""
    photos = [photo for photo in plan.photos() if photo.split != "train"] + plan.left_out_photos()
    wrong = [photo.source in plan.left_out or photo.label == blind_to for photo in photos]
    guesses = [(LABELS.index(photo.label) + miss) % 3 for photo, miss in zip(photos, wrong, strict=True)]
    Predictions(photos, LABELS, np.eye(3, dtype=np.float32)[guesses]).save(folder)
    Run(plan=plan, labels=LABELS, sources={}, finished=True).save(folder)
    (folder / "weights.npz").write_bytes(bytes(500_000))
    return folder


def train_json(*arguments):
    return json.loads(
        CliRunner().invoke(main, [*map(str, arguments), "--json"], catch_exceptions=False).stdout
    )


@pytest.fixture
def plan(class_folders, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    photos = load_photos(class_folders)
    photos = [
        type(p)(p.path, p.label, ["<b>near", "far"][int(p.path.stem) % 2], p.group, p.split) for p in photos
    ]
    write_manifest(photos, tmp_path / "manifest.csv")
    return Plan(recipe=load_recipe("field"), data=tmp_path / "manifest.csv")


def test_repeats_fill_the_report_and_the_comparison(plan, tmp_path, monkeypatch):
    monkeypatch.setattr(train.fit, "fit", guessing)
    run = guessing(plan, tmp_path / "run")
    scores = train_json("evaluate", run, "--leave-out", "far", "--folds", 3)
    assert (
        scores["macro_f1"],
        scores["left_out"]["far"]["macro_f1"],
        scores["left_out"]["far"]["photos"],
    ) == (1, 0, 30)
    assert scores["folds"]["macro_f1, 3 folds"] == {"mean": 1, "low": 1, "high": 1}
    assert list(train_json("evaluate", run / "without-far")["sources"]) == ["<b>near"]
    monkeypatch.setattr("train.cli.commands.compare._float_milliseconds", lambda *_: 1)  # It has no network.
    [row] = train_json("compare", run).values()
    assert (row["test_f1"], row["left_out_f1"], row["float_mb"], row["int8_ms"]) == (1, 0, 0.5, None)


def test_mistakes_are_pictured_and_tested_against_another_model(plan, tmp_path):
    blind, sharp = guessing(plan, tmp_path / "blind", blind_to="tungro"), guessing(plan, tmp_path / "sharp")
    scores = train_json("evaluate", blind, "--against", sharp)
    assert scores["against"]["sharp"] == {"groups": 9, "only_this_right": 0, "only_other_right": 3, "p": 0.25}
    page = (tmp_path / "evaluation/report.html").read_text()
    assert (page.count("data:image/jpeg"), page.count("<b>tungro</b> called healthy")) == (3, 3)
    assert "<b>near" not in page


def test_statistics_match_worked_examples():
    assert interval([0.7, 0.8, 0.9]) == {"mean": 0.8, "low": 0.5516, "high": 1.0484}
    shares = {"blast": 0.05, "tungro": 0.1, "not_rice": 0.85}
    trials = [Trial("tungro", shares), Trial("blast", shares), Trial("hispa", shares)]
    assert calibration_error([*trials, Trial("not_rice", shares)]) == 0.6
    assert [trial.guess for trial in shared_classes_only(trials)] == ["tungro", "tungro"]
