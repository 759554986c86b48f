"""The wheel holds all that a box needs, with no checkout behind it."""

import json
import os
import subprocess
import sys
import sysconfig
import zipfile
from pathlib import Path

import pytest
import requests
from hatchling.builders.wheel import WheelBuilder

from tests.models import leaf_photo
from tests.office.sync.rig import free_port, is_listening, wait_for

PROJECT = Path(__file__).parents[2]
# -S leaves out the editable install; the libraries come back by PYTHONPATH.
DHAN = [sys.executable, "-S", "-c", "from device.cli import main; main()"]


@pytest.fixture(scope="module")
def unpacked(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    [wheel] = WheelBuilder(str(PROJECT)).build(directory=str(folder), versions=["standard"])
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(folder / "site")
    return folder / "site"


def test_every_file_of_the_packages_is_in_it(unpacked):
    packages = [path.name for path in unpacked.iterdir() if path.suffix != ".dist-info"]
    files = [path for name in packages for path in (PROJECT / name).rglob("*.*") if path.suffix != ".pyc"]
    assert sorted(packages) == ["convert", "device", "office", "rules", "train"]
    assert [path for path in files if not (unpacked / path.relative_to(PROJECT)).exists()] == []


def test_it_diagnoses_and_serves_the_kiosk(unpacked, tmp_path):
    path = os.pathsep.join([str(unpacked), sysconfig.get_path("purelib")])
    there = {"cwd": tmp_path, "env": os.environ | {"PYTHONPATH": path, "DHAN_HOME": str(tmp_path / "home")}}
    leaf_photo().save(tmp_path / "leaf.jpg")
    said = subprocess.check_output([*DHAN, "diagnose", "leaf.jpg", "--json", "--report", "r.png"], **there)
    assert json.loads(said)["advice"]
    assert (tmp_path / "r.png").stat().st_size > 10_000

    port = free_port()
    with subprocess.Popen([*DHAN, "run", "--simulate", "--port", str(port)], **there) as box:
        try:
            wait_for(lambda: is_listening(port) or box.poll() is not None)
            pages = [requests.get(f"http://127.0.0.1:{port}/{page}") for page in ("", "static/kiosk.css")]
        finally:
            box.terminate()
    assert [page.status_code for page in pages] == [200, 200]
    assert "ধান বন্ধু" in pages[0].text
