"""Models, rule packs and weather on their way down."""

import time
from dataclasses import replace
from datetime import timedelta

import numpy as np
import pytest

from device.clock import local
from device.sync import active
from device.sync.errors import UpdateError
from device.sync.installed import Installed
from device.sync.release import SignedRelease
from device.vision.bundle import BACKBONE_FILE, LAST_LAYER_FILE, Bundle
from device.weather.day import Day
from device.weather.feed import Feed
from device.weather.station import Station
from office.home import Office
from office.sync import releases
from office.sync.answers import updates_for
from office.sync.releases import SIGNED_FILE, newest, publish_model, published_bundle_folder
from tests.office.helpers import published
from tests.office.sync.proxy import proxying
from tests.office.sync.rig import Box, everything_in, run_office, wait_for
from tests.office.sync.test_usb import round_trip

PACK = 'format = 1\nname = "sirajganj"\nversion = "2"\n'


def refit(version, padding=0):
    """A new last layer, of weights that do not compress. Padding makes the backbone a new file too."""
    shipped, rng = Bundle.load(), np.random.default_rng(0)
    layer = replace(
        shipped.last_layer, weights=rng.normal(size=shipped.last_layer.weights.shape).astype("f4")
    )
    return Bundle(
        shipped.about.model_copy(update={"version": version}), shipped.backbone + bytes(padding), layer
    )


def running(box):
    with box.inside():
        return active.active_classifier().bundle.about.version


@pytest.fixture
def no_trials(monkeypatch):
    """A test run takes a second, and most tests are not about it."""
    monkeypatch.setattr(releases, "try_out", lambda *_: None)
    monkeypatch.setattr("device.sync.updates.try_out", lambda *_: None)


def test_a_new_last_layer_costs_under_100_kb_and_comes_whatever_the_budget(sqlite_office, url, tmp_path):
    refit("local-1").save(tmp_path / "bundle")
    (tmp_path / "bundle" / "memory.npz").write_bytes(b"for the office alone")
    run_office("publish", tmp_path / "bundle")
    with proxying(url) as proxy:
        box = Box(tmp_path / "box", sqlite_office, url=proxy.url)
        box.configure("monthly_budget_mb = 0")
        with box.inside():
            stamp = active.update_stamp()
            assert "Switched to model local-1" in box.run("sync")
            assert active.update_stamp() != stamp
        assert proxy.bytes < 100_000
    assert running(box) == "local-1"
    assert "local-1" in everything_in(sqlite_office)[0]["boxes"].pop()
    assert (published_bundle_folder(sqlite_office) / "memory.npz").exists()
    assert not list(box.home.rglob("memory.npz"))


def test_a_new_backbone_waits_for_the_budget_and_resumes(
    sqlite_office, url, tmp_path, no_trials, monkeypatch
):
    monkeypatch.setattr("device.sync.online.PIECE_BYTES", 500_000)
    bundle = refit("big", padding=8)
    publish_model(sqlite_office, bundle)
    with proxying(url, lambda number: "cut answer" if number == 2 else None) as proxy:
        box = Box(tmp_path / "box", sqlite_office, url=proxy.url)
        box.configure("monthly_budget_mb = 0")
        box.run("sync")
        box.configure("attempts = 1")
        box.run("sync", status=1)
        assert running(box) == Bundle.load().about.version
        box.run("sync")
    assert running(box) == "big"
    assert proxy.bytes < len(bundle.backbone) + 700_000


def test_a_pack_and_a_whole_model_come_by_stick(sqlite_office, usb_box, stick, tmp_path):
    (tmp_path / "pack.toml").write_text(PACK)
    run_office("publish", tmp_path / "pack.toml")
    publish_model(sqlite_office, refit("by stick", padding=8))
    round_trip(usb_box, stick)
    assert running(usb_box) == "by stick"
    with usb_box.inside():
        assert (active.active_pack().name, active.active_pack("paper").name) == ("sirajganj", "paper")


def test_the_office_publishes_nothing_that_does_not_run(sqlite_office, tmp_path):
    (tmp_path / "pack.toml").write_text("format = 1\nname =")
    assert "not valid TOML" in run_office("publish", tmp_path / "pack.toml", status=1).stderr
    assert "not a model bundle" in run_office("publish", tmp_path, status=1).stderr
    with pytest.raises(UpdateError, match="test run"):
        publish_model(sqlite_office, replace(refit("broken"), backbone=b"not a model"))
    with pytest.raises(UpdateError, match="at most 20 MB"):
        publish_model(sqlite_office, refit("huge", padding=20_000_000))
    assert published(sqlite_office, "model") is published(sqlite_office, "pack") is None


def test_a_model_that_fails_on_the_box_is_not_switched_in_or_fetched_again(sqlite_office, box, monkeypatch):
    monkeypatch.setattr(releases, "try_out", lambda *_: None)
    publish_model(sqlite_office, replace(refit("broken"), backbone=b"not a model"))
    assert "failed its test run" in box.run("sync", status=1)
    assert running(box) == Bundle.load().about.version
    assert "model_refused" in everything_in(sqlite_office)[0]["boxes"].pop()
    box.run("sync")


def test_a_damaged_model_falls_back_and_is_fetched_again(sqlite_office, box, no_trials):
    for version in ("one", "two", "three"):
        release = publish_model(sqlite_office, refit(version))
        box.run("sync")
    assert len(list(box.home.glob("updates/model-*"))) == 2
    (box.home / "updates" / release.folder_name / BACKBONE_FILE).write_bytes(b"")
    assert running(box) == "two"
    box.run("sync")
    assert running(box) == "three"


def test_a_box_given_to_another_office_drops_the_first_ones_model(sqlite_office, box, no_trials, tmp_path):
    publish_model(sqlite_office, refit("learnt elsewhere"))
    box.run("sync")
    with Office.open(tmp_path / "other") as other:
        Box(box.home, other).run("sync", "--to", tmp_path / "stick")
    assert running(box) == Bundle.load().about.version


def test_a_power_cut_before_the_switch_leaves_the_old_model(sqlite_office, box, no_trials, monkeypatch):
    publish_model(sqlite_office, refit("old"))
    box.run("sync")
    publish_model(sqlite_office, refit("new"))
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(Installed, "save", lambda _: 1 / 0)
        box.run("sync")
    assert running(box) == "old"
    box.run("sync")
    assert running(box) == "new"


def offer(monkeypatch, model):
    """The office sends this model, unchecked and whatever the box has."""
    offers = {"model": model, "pack": None}
    monkeypatch.setattr("office.sync.answers.newest", lambda _office, kind, above: offers[kind])


def sign_elsewhere(office, latest):
    with Office.open(office.folder.with_name("elsewhere")) as elsewhere:
        publish_model(elsewhere, Bundle.load(latest.folder))
        (latest.folder / SIGNED_FILE).write_text(newest(elsewhere, "model").signed.model_dump_json())


def change_manifest(_office, latest):
    changed = SignedRelease(
        manifest=latest.signed.manifest.replace("forged", "honest"), signature=latest.signed.signature
    )
    (latest.folder / SIGNED_FILE).write_text(changed.model_dump_json())


def change_layer(_office, latest):
    (layer := latest.folder / LAST_LAYER_FILE).write_bytes(layer.read_bytes()[::-1])


def lengthen_layer(_office, latest):
    (layer := latest.folder / LAST_LAYER_FILE).write_bytes(layer.read_bytes() + bytes(100))


@pytest.mark.parametrize("forge", [sign_elsewhere, change_manifest, change_layer, lengthen_layer])
def test_a_forged_update_is_refused(sqlite_office, box, no_trials, forge, monkeypatch):
    publish_model(sqlite_office, refit("forged"))
    forge(sqlite_office, latest := newest(sqlite_office, "model"))
    signed = SignedRelease.model_validate_json((latest.folder / SIGNED_FILE).read_bytes())
    record = box.save()
    with monkeypatch.context() as patch:
        offer(patch, replace(latest, signed=signed))
        assert "sign" in box.run("sync", status=1)
    assert running(box) == Bundle.load().about.version
    assert record.id in str(everything_in(sqlite_office)) and box.unsent() == (0, 0)
    publish_model(sqlite_office, refit("honest"))
    box.run("sync")
    assert running(box) == "honest"


def test_an_older_signed_update_cannot_be_played_back(sqlite_office, box, no_trials, monkeypatch):
    publish_model(sqlite_office, refit("old"))
    old = newest(sqlite_office, "model")
    publish_model(sqlite_office, refit("new"))
    box.run("sync")

    offer(monkeypatch, old)
    monkeypatch.setattr(
        "office.sync.receiver.updates_for",
        lambda office, wants: updates_for(office, wants.model_copy(update={"room": 10**6})),
    )
    assert "Switched" not in box.run("sync")
    assert running(box) == "new"


def test_the_office_fetches_a_districts_weather_once_for_its_boxes(sqlite_office, box, monkeypatch):
    day, asked = Day(date=local(time.time()).date() - timedelta(1), rain_mm=42), []

    def fetch(settings, utc, skip):
        asked.append(settings.district)
        return [Feed(source="bamis", place=settings.district, fetched=utc, days=[day])], []

    monkeypatch.setattr("office.sync.feeds.fetch_feeds", fetch)
    box.configure('[weather]\ndistrict = "sirajganj"\nbamis = false')
    box.run("sync")
    wait_for(lambda: list(sqlite_office.folder.glob("feeds/*.json")))
    box.run("sync")
    with box.journal() as journal:
        assert Station(journal).days() == [day]
    assert asked == ["Sirajganj"]
