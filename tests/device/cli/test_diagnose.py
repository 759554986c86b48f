import json
import os
import pty
import subprocess
import sys

import pytest
from click.testing import CliRunner
from PIL import Image

from device.cli import main
from device.screen.drawn_leaf import draw_leaf
from rules.labels import CLASSES
from tests.models import bundle_saying, leaf_photo

WEATHER = ["--temp", "26", "--humidity", "92", "--rain", "80"]


def dhan(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


def results(run):
    return [json.loads(line) for line in run.stdout.splitlines()]


@pytest.fixture
def leaf(tmp_path):
    leaf_photo().save(tmp_path / "leaf.jpg")
    return tmp_path / "leaf.jpg"


@pytest.fixture
def saying(tmp_path):
    def model(outcome):
        bundle_saying(outcome).save(tmp_path / outcome)
        return ["--model", tmp_path / outcome]

    return model


def test_the_configured_pack_is_used_unless_another_is_named(leaf, saying, dhan_home):
    dhan_home.mkdir()
    (dhan_home / "config.toml").write_text('pack = "paper"')
    command = ["diagnose", leaf, *saying("blast"), "--json"]
    used = [results(dhan(*command, *more))[0]["pack"] for more in ([], ["--pack", "bangladesh"])]
    assert [pack.split()[0] for pack in used] == ["paper", "bangladesh"]


def test_a_diagnosis_follows_the_contract(leaf, saying):
    run = dhan("diagnose", leaf, *saying("blast"), *WEATHER, "--json")
    [result] = results(run)
    assert (run.exit_code, result["photo"], result["status"], result["label"]) == (
        0,
        str(leaf),
        "diagnosed",
        "blast",
    )
    assert result["confidence"] == result["probabilities"]["blast"] > 0.99
    assert set(result["probabilities"]) == set(CLASSES)
    assert [result["weather"][key] for key in ("temp_c", "humidity_pct", "rain_7d_mm")] == [26, 92, 80]
    assert (result["risk"]["level"], result["risk"]["score"]) == ("HIGH", 100)
    assert [(rule["id"], rule["points"]) for rule in result["risk"]["rules"]] == [
        ("BL-1", 35),
        ("BL-2", 40),
        ("BL-3", 25),
    ]
    assert "ইউরিয়া" in " ".join(result["advice"])


@pytest.mark.parametrize("status", ["unsure", "not_rice", "retake"])
def test_no_answer_has_advice_but_no_label_or_risk(leaf, saying, status):
    if status == "retake":
        Image.new("RGB", (99, 99)).save(leaf)
    run = dhan("diagnose", leaf, *saying("blast" if status == "retake" else status), *WEATHER, "--json")
    [result] = results(run)
    assert (run.exit_code, result["status"], result["label"], result["risk"]) == (0, status, None, None)
    assert result["advice"]


def test_text_output_in_english(leaf, saying):
    text = dhan("diagnose", leaf, *saying("blast"), *WEATHER, "--lang", "en").stdout
    assert text.lower().startswith(f"{leaf}: blast".lower())
    assert "BL-2" in text


def test_bad_files_get_an_error_and_the_batch_goes_on(tmp_path, leaf):
    (tmp_path / "a-empty.jpg").touch()
    (tmp_path / "b-cut.jpg").write_bytes(leaf.read_bytes()[:2000])
    (tmp_path / "c-text.png").write_text("not a picture")
    run = dhan("diagnose", tmp_path, tmp_path / "gone.jpg", "--json", "--lang", "en")
    assert run.exit_code == 1
    assert [result["status"] == "error" for result in results(run)] == [True, True, True, False, True]
    for result, words in zip(
        results(run), ["empty", "cut short", "not a JPEG", "", "not exist"], strict=True
    ):
        assert words in (result["error"] or "")


def test_one_photo_gives_one_answer_however_it_was_saved(tmp_path):
    photo = draw_leaf()
    turned = Image.Exif()
    turned[0x0112] = 6
    photo.save(tmp_path / "plain.jpg", quality=95)
    photo.save(tmp_path / "progressive.jpg", quality=95, progressive=True)
    photo.save(tmp_path / "ধানের পাতা.webp", quality=95)
    photo.save(tmp_path / os.fsdecode(b"really-png-\xff.jpg"), "PNG")
    photo.convert("RGBA").save(tmp_path / "alpha.png")
    photo.convert("CMYK").save(tmp_path / "cmyk.jpg", quality=95)
    photo.transpose(Image.Transpose.ROTATE_90).save(tmp_path / "turned.jpg", quality=95, exif=turned)
    found = results(dhan("diagnose", tmp_path, "--json"))
    assert len(found) == 7
    assert len({(result["status"], result["label"]) for result in found}) == 1
    confidences = [result["confidence"] for result in found]
    assert max(confidences) - min(confidences) < 0.1


def test_reports_are_numbered_and_never_replace_a_photo(tmp_path, leaf):
    dhan("diagnose", leaf, tmp_path / "gone.jpg", "--report", tmp_path / "out/report.png")
    assert [Image.open(tmp_path / f"out/report-{number}.png").width for number in (1, 2)] == [1280, 1280]
    before = leaf.read_bytes()
    run = dhan("diagnose", leaf, "--report", leaf)
    assert (run.exit_code, leaf.read_bytes()) == (2, before)


def test_only_save_writes_to_the_journal(leaf, saying, dhan_home):
    dhan("diagnose", leaf, *saying("tungro"))
    assert not dhan_home.exists()
    dhan("diagnose", leaf, *saying("tungro"), "--save")
    dhan("diagnose", leaf, *saying("blast"))
    assert [(case["label"], case["photo_count"]) for case in results(dhan("log", "--json"))] == [
        ("tungro", 1)
    ]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["--humidity", "140"], "--humidity"),
        (["--model", "nowhere"], "not a model bundle"),
        (["--report", "report.doc"], ".png"),
    ],
)
def test_wrong_usage(leaf, arguments, words):
    run = dhan("diagnose", leaf, *arguments)
    assert (run.exit_code, run.stdout) == (2, "")
    assert words in run.stderr


def test_an_empty_folder_is_wrong_usage(tmp_path):
    assert dhan("diagnose", tmp_path).exit_code == 2


def test_the_progress_bar_stays_out_of_piped_results(leaf):
    terminal, stderr = pty.openpty()
    command = [
        sys.executable,
        "-c",
        "from device.cli import main; main()",
        "diagnose",
        *[leaf] * 20,
        "--json",
    ]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=stderr, env=os.environ | {"TERM": "xterm"}
    ) as run:
        os.close(stderr)
        assert len([json.loads(line) for line in run.stdout]) == 20
        assert b"/20" in os.read(terminal, 100_000)
    os.close(terminal)


def test_a_twelve_megapixel_photo_needs_no_tensorflow_and_little_memory(tmp_path):
    leaf_photo(size=(4000, 3000)).save(tmp_path / "large.jpg")
    script = (
        "import sys; from device.cli import main\n"
        "try: main()\n"
        "finally: print(*sys.modules, open('/proc/self/status').read(), file=sys.stderr)"
    )
    command = [
        sys.executable,
        "-c",
        script,
        "diagnose",
        tmp_path / "large.jpg",
        "--report",
        tmp_path / "r.png",
    ]
    words = subprocess.run(command, capture_output=True, text=True, check=True).stderr.split()
    assert not {"tensorflow", "keras"} & set(words)
    assert int(words[words.index("VmHWM:") + 1]) < 150_000
