import json
import shutil
from dataclasses import replace

import numpy as np
import pytest
from click.testing import CliRunner
from PIL import Image

from device.vision.bundle import NEVER, SHIPPED, Bundle
from device.vision.classifier import Classifier
from device.vision.finding import pool
from device.vision.memory import MEMORY_FILE, Memory
from device.vision.scoring import Trial, score
from office.cli import main
from office.learning.job import learn_best
from office.learning.lessons import Case, Lesson, folder_cases, missed_shots, study
from office.learning.refit import Refit, try_on
from tests.office.helpers import published
from train.augment.camera import lay_on
from train.augment.lesions import drawn_blade, paint_sign
from train.augment.paint import flat

# In this place each disease makes marks that no other place knows, so that only local photos can teach it.
LOOKS = {"blast": "bars", "hispa": "checks", "leaf_scald": "zigzag"}
MARKS = {
    "bars": lambda rows, columns: columns // 12 % 3 == 0,
    "checks": lambda rows, columns: (rows // 14 + columns // 14) % 2 == 0,
    "zigzag": lambda rows, columns: abs(rows - abs(columns % 60 - 30) - 5) < 4,
}


def local_leaf(sign, seed):
    rng = np.random.default_rng(seed)
    blade = drawn_blade(rng)
    if sign in MARKS:
        blade[MARKS[sign](*np.indices(blade.shape[:2])), :3] = (110, 60, 25)
    else:
        blade = paint_sign(blade, sign, rng)
    return Image.fromarray(lay_on(flat((224, 224), (190, 190, 225)), blade, rng, length=1.5))


def class_folders(root, count, looks=LOOKS):
    for label, sign in looks.items():
        (root / label).mkdir(parents=True, exist_ok=True)
        for seed in range(count):
            local_leaf(sign, seed).save(root / label / f"{seed}.png")
    return root


def learn(*arguments):
    run = CliRunner().invoke(main, ["learn", "--json", *map(str, arguments)], catch_exceptions=False)
    return run, run.exit_code or json.loads(run.stdout)


def findings(bundle, sign):
    classifier = Classifier(bundle)
    return [
        pool([classifier.look(local_leaf(sign, seed))], bundle.about.thresholds) for seed in range(100, 120)
    ]


def test_a_place_is_learnt_and_an_untaught_problem_stays_unsure(tmp_path, sqlite_office):
    _, outcome = learn("--photos", class_folders(tmp_path / "photos", 20), "--out", tmp_path / "learnt")
    assert outcome["before"]["macro_f1"] < 0.3 < 0.85 < outcome["after"]["macro_f1"]
    assert published(sqlite_office, "model") is None
    bundle = Bundle.load(tmp_path / "learnt")
    assert bundle.about.both_ways == Bundle.load().about.both_ways
    assert bundle.about.scores["local_after"] == outcome["after"]
    assert (
        sum((tmp_path / "learnt" / name).stat().st_size for name in ("bundle.json", "last_layer.npz"))
        < 100_000
    )
    said = [finding.label for finding in findings(bundle, LOOKS["blast"])]
    assert set(said) <= {"blast", None}
    assert said.count("blast") >= 10
    assert sum(finding.label in LOOKS for finding in findings(bundle, "bacterial_leaf_blight")) <= 1

    memory = Memory.load(SHIPPED, bundle)
    shares = bundle.last_layer.probabilities(memory.embeddings).tolist()
    trials = [
        Trial(label, dict(zip(bundle.about.labels, row, strict=True)))
        for label, row in zip(memory.labels, shares, strict=True)
    ]
    assert score(trials, bundle.about.thresholds).macro_f1 > 0.7


def test_a_name_that_the_model_was_sure_of_is_unlearnt(tmp_path):
    looks = {"blast": "brown_spot", "hispa": "tungro", "leaf_scald": "healthy"}
    assert [finding.label for finding in findings(Bundle.load(), "brown_spot")].count("brown_spot") >= 10
    learn("--photos", class_folders(tmp_path / "photos", 20, looks), "--out", tmp_path / "learnt")
    bundle = Bundle.load(tmp_path / "learnt")
    for label, sign in looks.items():
        said = [finding.label for finding in findings(bundle, sign)]
        assert set(said) <= {label, None}
        assert said.count(label) >= 10
    assert sum(finding.label in looks for finding in findings(bundle, "bacterial_leaf_blight")) <= 1


def test_it_publishes_once_and_then_only_for_something_new(tmp_path, sqlite_office):
    photos = class_folders(tmp_path / "photos", 10, dict(list(LOOKS.items())[:2]))
    _, first = learn("--photos", photos)
    assert (first["published"], published(sqlite_office, "model").version) == (True, first["version"])
    run, again = learn("--photos", photos)
    assert (again["published"], again["before"]) == (False, first["after"])
    assert "no better" in run.stderr
    assert learn("--photos", class_folders(photos, 10))[1]["published"]


def test_too_few_cases_are_not_published_and_copies_do_not_count(tmp_path, sqlite_office):
    photos = class_folders(tmp_path / "photos", 9)
    for label in LOOKS:
        shutil.copy(photos / label / "0.png", photos / label / "copy.png")
    run, outcome = learn("--photos", photos)
    assert (outcome["published"], outcome["cases"]) == (False, dict.fromkeys(LOOKS, 9))
    assert "too few" in run.stderr
    assert learn()[1]["cases"] == {}
    assert published(sqlite_office, "model") is None


def test_one_label_alone_never_diagnoses(tmp_path):
    learn(
        "--photos", class_folders(tmp_path / "photos", 12, {"blast": "blast"}), "--out", tmp_path / "learnt"
    )
    assert Bundle.load(tmp_path / "learnt").about.thresholds.diagnosed == NEVER


@pytest.mark.parametrize(
    ("path", "words"),
    [
        ("blight/a.jpg", "'blight' is not a label"),
        ("a.jpg", "no class folder"),
        ("blast/a.jpg", "a.jpg: The file is empty"),
    ],
)
def test_a_bad_folder_is_refused_by_name(tmp_path, path, words):
    (tmp_path / "photos" / path).parent.mkdir(parents=True)
    (tmp_path / "photos" / path).touch()
    run, status = learn("--photos", tmp_path / "photos")
    assert (status, words in run.stderr) == (1, True)


def test_a_folder_inside_a_class_is_one_case(tmp_path):
    (tmp_path / "Brown Spot/plot").mkdir(parents=True)
    for name in ("a.jpg", "plot/b.jpg", "plot/c.jpg"):
        (tmp_path / "Brown Spot" / name).touch()
    assert [(case.label, len(case.photos)) for case in folder_cases(tmp_path)] == [
        ("brown_spot", 1),
        ("brown_spot", 2),
    ]


def test_cross_validation_keeps_a_cases_photos_together():
    """The labels are noise, so only a leak between a case's like photos could score well."""
    rng, labels = np.random.default_rng(0), ["blast", "tungro"]
    refit = Refit(Memory(rng.normal(size=(40, 200)).astype(np.float32), labels * 20), labels)
    lessons = [
        Lesson(labels[n % 2], np.tile(rng.normal(size=200), (3, 1)).astype(np.float32), "") for n in range(60)
    ]
    trials = refit.cross_validate(lessons)
    assert len(trials) == 180
    assert np.mean([trial.guess == trial.truth for trial in trials]) < 0.7
    assert all(trial.guess == trial.truth for trial in try_on(refit.fit(lessons), labels, lessons))


def test_a_cases_missed_shots_are_not_taught_as_its_disease(tmp_path):
    local_leaf("blast", 0).save(tmp_path / "leaf.png")
    Image.new("RGB", (224, 224)).save(tmp_path / "dark.png")
    checks = np.indices((224, 224)).sum(axis=0) // 16 % 2
    Image.fromarray(np.array([[200, 40, 40], [30, 30, 120]], np.uint8)[checks]).save(tmp_path / "shirt.png")
    (tmp_path / "damaged.png").write_bytes(b"no picture")
    photos, classifier = [*sorted(tmp_path.glob("*.png")), tmp_path / "lost.png"], Classifier(Bundle.load())
    [lesson] = study([Case("blast", photos, stored=True)], classifier)
    assert len(lesson.embeddings) == 1
    assert {path.stem for path in missed_shots(photos, classifier)} == {"dark", "shirt"}


def test_another_bundle_is_judged_against_the_one_that_boxes_run(tmp_path, sqlite_office):
    photos = class_folders(tmp_path / "photos", 10)
    _, first = learn("--photos", photos)
    _, second = learn("--photos", photos, "--model", SHIPPED)
    assert (first["published"], second["published"], second["before"]) == (True, False, first["after"])


def test_an_upgrades_backbone_is_sent_only_if_it_beats_a_refit_of_the_running_one(tmp_path):
    shipped, cases = Bundle.load(), folder_cases(class_folders(tmp_path / "photos", 10))
    memory = Memory.load(SHIPPED, shipped)

    def running(name, embeddings):
        """The same network in other bytes, with its own memory."""
        older = replace(shipped, backbone=shipped.backbone + b"\0")
        older.save(tmp_path / name)
        (tmp_path / name / MEMORY_FILE).write_bytes(Memory(embeddings, memory.labels).to_bytes(older))
        return tmp_path / name

    as_good = learn_best(cases, running("as good", memory.embeddings))
    assert (as_good.worth_publishing, as_good.bundle.backbone == shipped.backbone) == (True, False)
    # Against a memory so far off, all the local photos look alike.
    worse = learn_best(cases, running("worse", memory.embeddings + 1000))
    assert (worse.worth_publishing, worse.bundle.backbone == shipped.backbone) == (True, True)
    assert worse.outcome.before == as_good.outcome.before
