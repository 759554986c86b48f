"""`dhan doctor` and `dhan run`."""

import signal
import socket
import subprocess
import sys
from contextlib import closing

import pytest
from click.testing import CliRunner

from device.cli import main
from device.config import Config
from device.hardware.sensor import KernelSensor
from device.journal import Journal
from device.service.checkup import check_power
from device.service.simulation import Simulation
from device.service.status import StatusFile
from device.sync.enrolment import Enrolment
from device.sync.envelope import Credential, Identity
from device.sync.state import SyncState
from tests.doubles import eventually, make_sensor
from tests.models import leaf_photo

QUIET = "[display]\nkind = 'none'\n[kiosk]\nport = 0\n"


@pytest.fixture
def doctor(dhan_home, tmp_path, pins, module, monkeypatch):
    monkeypatch.setattr("device.hardware.board.KernelSensor", lambda: KernelSensor(tmp_path / "sys"))
    make_sensor(tmp_path, temp1_input=26500, humidity1_input=91000)
    dhan_home.mkdir()

    def run(config=QUIET, lang=("--lang", "en")):
        (dhan_home / "config.toml").write_text(config)
        done = CliRunner().invoke(main, ["doctor", *lang], catch_exceptions=False)
        return done.exit_code, done.stdout

    return run


def test_a_sound_box_passes(doctor):
    status, report = doctor()
    assert status == 0, report
    for line in (
        "✓ Camera: 1280x960",
        "✓ Weather sensor: 26.5 °C, 91%",
        "- Rain gauge: not in use",
        "✓ Journal",
    ):
        assert line in report
    assert "✓ ক্যামেরা" in doctor(lang=())[1]


def test_the_office_is_named_until_a_sync_fails(doctor, dhan_home):
    Enrolment(Credential(Identity("Char", 1), bytes(32)), bytes(32), bytes(32), None).save()
    assert any(line.startswith("✓") and line.endswith(": Char") for line in doctor()[1].splitlines())
    with Journal(dhan_home) as journal:
        SyncState(last_error="no answer").save(journal)
    status, report = doctor()
    assert (status, ": no answer\n" in report) == (1, True)


def test_each_broken_part_is_named_with_its_mend(doctor, module, tmp_path):
    module.plugged = False
    make_sensor(tmp_path, humidity1_input=121318000)
    with socket.create_server(("127.0.0.1", 0)) as other:
        status, report = doctor(
            f"[display]\nkind = 'framebuffer'\nframebuffer = '{tmp_path}/fb99'\n"
            f"[kiosk]\nport = {other.getsockname()[1]}\n"
        )
    assert status == 1
    assert [line.split(":")[0] for line in report.splitlines() if "✗" in line] == [
        "✗ Camera",
        "✗ Display",
        "✗ Weather sensor",
        "✗ Kiosk",
    ]
    assert report.count("→") == 4
    assert "refit both ends" in report
    assert "121318%" in report


def test_a_numpy_mismatch_is_not_blamed_on_the_cable(doctor, tmp_path, monkeypatch):
    (tmp_path / "picamera2.py").write_text("raise ValueError('numpy.dtype size changed')")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.delitem(sys.modules, "picamera2")
    assert "numpy.dtype size changed\n    → A library is missing or does not match" in doctor()[1]


def test_a_running_box_is_asked_and_its_parts_are_left_alone(doctor, module, dhan_home):
    with closing(StatusFile(dhan_home)) as status:
        status.publish({"button": "pin busy"})
        _, report = doctor()
    assert module.opened == []
    assert "✓ Camera" in report
    assert "✗ Button: pin busy" in report


@pytest.mark.parametrize(("alarm", "sound"), [(0, True), (1, False)])
def test_low_voltage_is_reported(tmp_path, alarm, sound):
    make_sensor(tmp_path, name="rpi_volt", in0_lcrit_alarm=alarm)
    assert check_power(tmp_path / "sys").sound is sound


def test_a_simulated_box_invents_no_weather(tmp_path, pins):
    board = Simulation(tmp_path).board(Config(pins={"rain_gauge": 6}), on_tip=print)
    assert (board.sensor.fitted, board.gauge.fitted, board.button.fitted) == (False, False, True)


def test_a_simulated_box_is_pressed_in_the_browser_and_stops_cleanly(tmp_path, dhan_home, page):
    leaf_photo().save(tmp_path / "leaf.jpg")
    dhan = [sys.executable, "-c", "from device.cli import main; main()"]
    command = [*dhan, "run", "--simulate", "--port", "0", "--photos", tmp_path]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as box, Journal(dhan_home) as journal:
        try:
            page.goto(box.stdout.readline().strip())
            eventually(lambda: page.click("#button") or page.wait_for_timeout(300) or journal.recent(), 90)
            assert journal.recent()[0].photo_count
            page.goto("about:blank")
            box.send_signal(signal.SIGTERM)
            assert box.wait(60) == 0
        finally:
            box.kill()
