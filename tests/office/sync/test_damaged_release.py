"""A published update that has been damaged on the office's disk."""

import pytest

from device.sync import active
from device.sync.release import PACK_FILE
from device.vision.bundle import BACKBONE_FILE, LAST_LAYER_FILE
from office.sync.releases import SIGNED_FILE, newest, publish_model, publish_pack
from tests.office.helpers import logged_in_session, put_box, put_case
from tests.office.sync.rig import free_port, office_process, run_office, wait_for
from tests.office.sync.test_updates import PACK, no_trials, refit, running  # noqa: F401

pytestmark = pytest.mark.usefixtures("no_trials")


def empty(path):
    path.write_bytes(b"")


def remove(path):
    path.unlink()


def rename_version(path):
    """It still parses, so only the hash or the signature can tell."""
    path.write_text(path.read_text().replace("sirajganj", "sirajgonj"))


@pytest.fixture
def harm(sqlite_office, tmp_path):
    """Publishes a model and a pack. Call it to damage a file of one, and get its path."""
    (tmp_path / "pack.toml").write_text(PACK)
    publish_pack(sqlite_office, tmp_path / "pack.toml")
    publish_model(sqlite_office, refit("sirajganj"))

    def damage(kind, name, how):
        how(path := newest(sqlite_office, kind).folder / name)
        return str(path)

    return damage


@pytest.mark.parametrize(
    ("kind", "name", "how"),
    [
        ("model", SIGNED_FILE, remove),
        ("model", SIGNED_FILE, rename_version),
        ("model", LAST_LAYER_FILE, empty),
        ("model", BACKBONE_FILE, remove),
        ("pack", SIGNED_FILE, empty),
        ("pack", PACK_FILE, remove),
        ("pack", PACK_FILE, rename_version),
    ],
)
def test_all_else_syncs_and_the_log_names_the_file(box, harm, caplog, kind, name, how):
    path = harm(kind, name, how)
    box.save(photos=1)
    box.run("sync")
    assert box.unsent() == (0, 0)
    assert f"{path} is damaged or missing" in caplog.text
    with box.inside():
        versions = {"pack": active.active_pack().name, "model": running(box)}
    assert versions.pop(kind) != "sirajganj"
    assert list(versions.values()) == ["sirajganj"]


@pytest.mark.parametrize(
    ("kind", "name"), [("pack", SIGNED_FILE), ("pack", PACK_FILE), ("model", SIGNED_FILE)]
)
def test_pages_work_and_the_overview_names_the_file(sqlite_office, url, harm, kind, name):
    case_id = put_case(sqlite_office, put_box(sqlite_office), photos=1)
    with logged_in_session(sqlite_office, url) as session:
        assert 'role="alert"' not in session.get(url).text
        path = harm(kind, name, empty)
        assert path in session.get(url).text
        for page in ("map", "review", f"cases/{case_id}", "learn"):
            assert session.get(f"{url}/{page}").status_code == 200


@pytest.mark.parametrize("name", [SIGNED_FILE, BACKBONE_FILE])
def test_commands_name_the_file_until_a_model_is_published_again(sqlite_office, box, harm, tmp_path, name):
    path = harm("model", name, empty)
    for words in (["learn"], ["export", "--photos", tmp_path / "photos"]):
        assert f"{path} is damaged or missing" in run_office(*words, status=1).stderr
    publish_model(sqlite_office, refit("again"))
    run_office("export", "--photos", tmp_path / "photos")
    box.run("sync")
    assert running(box) == "again"


def test_the_server_names_the_file_as_it_starts(harm, tmp_path):
    path, log = harm("pack", SIGNED_FILE, remove), tmp_path / "log"
    with office_process(free_port(), log):
        wait_for(lambda: "The office is at" in log.read_text())
    assert path in log.read_text()
