import csv

import pytest
from click.testing import CliRunner

from device.journal.export import as_text
from office.cli import main
from office.export import spreadsheet
from office.review import reviewed_cases
from rules.weather import Weather
from tests.office.helpers import a_result, put_box, put_case
from train.dataset import load_photos


def export(*arguments):
    return CliRunner().invoke(main, ["export", *map(str, arguments)])


@pytest.mark.parametrize(
    "text",
    [
        "=1+1",
        "+880",
        "-2",
        "@SUM(A1)",
        " =1",
        "\t1",
        "＝1",
        "007",
        "1-2",
        "12E3",
        "1.10",
        "Mar-1",
        "TRUE",
        "9" * 17,
    ],
)
def test_what_a_spreadsheet_would_rewrite_is_marked_as_text(text):
    assert as_text(text) == f"'{text}"


@pytest.mark.parametrize("text", ["1001", "তাড়াশ", "Kiosk 1", "a=b", "March", "e", "", None])
def test_other_text_is_left_alone(text):
    assert as_text(text) == text


def test_the_spreadsheet_holds_every_case(office, tmp_path, monkeypatch):
    monkeypatch.setattr(spreadsheet, "BATCH", 2)
    box_id = put_box(office, "=box", "তাড়াশ", latitude=24.4)
    reply = '=ইউরিয়া "কম", দিন\nকাল আসব'
    result = a_result(weather=Weather(temp_c=-1.5), model="+1")
    put_case(office, box_id, result, taken_at=1_772_301_600, verdict="hispa", reply=reply)
    for _ in range(4):
        put_case(office, box_id, taken_at=None)
    assert export("--csv", tmp_path / "cases.csv").exit_code == 0
    assert (tmp_path / "cases.csv").read_bytes().startswith(b"\xef\xbb\xbf")
    with (tmp_path / "cases.csv").open(encoding="utf-8-sig", newline="") as file:
        first, *undated = csv.DictReader(file)
    expected = {"box": "'=box", "place": "তাড়াশ", "latitude": "24.4", "ticket": "1001", "model": "'+1"}
    expected |= {"taken": "2026-03-01 00:00:00", "week": "2026-03-01", "temp_c": "-1.5", "rain_7d_mm": ""}
    expected |= {"label": "blast", "outcome": "hispa", "reply": f"'{reply}", "reviewed": ""}
    assert {name: first[name] for name in expected} == expected
    assert [(row["case"], row["taken"], row["week"]) for row in undated] == [
        (case, "", "") for case in "5432"
    ]


def test_training_reads_the_photos_with_each_case_in_one_split(office, tmp_path):
    box_id = put_box(office)
    for verdict in ["blast", "not_rice"] * 10 + ["retake", None]:
        put_case(office, box_id, photos=2, verdict=verdict)
    assert export("--photos", tmp_path / "set").exit_code == 0
    photos = load_photos(tmp_path / "set")
    assert len(photos) == 40
    assert all(photo.path.is_file() and photo.path.parent.name == photo.label for photo in photos)
    assert (
        len({photo.group for photo in photos}) == len({(photo.group, photo.split) for photo in photos}) == 20
    )
    assert {photo.split for photo in photos} == {"train", "val", "test"}
    assert "not empty" in export("--photos", tmp_path / "set").stderr


def test_missing_and_damaged_photos_are_left_out_and_reported(sqlite_office, tmp_path):
    put_case(sqlite_office, put_box(sqlite_office), photos=3, verdict="blast")
    missing, damaged, _ = reviewed_cases(sqlite_office)[0].photos
    missing.unlink()
    damaged.write_bytes(damaged.read_bytes()[:100])
    answer = export("--photos", tmp_path / "set")
    assert (answer.exit_code, "2 more are damaged or missing" in answer.stderr) == (1, True)
    assert len(list((tmp_path / "set/blast").iterdir())) == 1


def test_a_photo_that_is_sent_again_replaces_its_damaged_copy(sqlite_office):
    stored = sqlite_office.photos.path(sqlite_office.photos.put(b"a photo"))
    stored.write_bytes(b"")
    sqlite_office.photos.put(b"a photo")
    assert stored.read_bytes() == b"a photo"
