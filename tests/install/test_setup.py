"""setup.sh and the units. `pi` runs only into a scratch folder, where it changes no system."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

from device.config import TEMPLATE

PROJECT = Path(__file__).parents[2]
UNITS = sorted(path for path in (PROJECT / "systemd").glob("dhanbondhu*"))


def needs(program):
    return pytest.mark.skipif(not shutil.which(program), reason=f"needs {program}")


def run(*command, **options):
    return subprocess.run(command, capture_output=True, text=True, **options)


def install(root, *options):
    done = run(PROJECT / "setup.sh", "pi", "--root", root, *options)
    assert done.returncode == 0, done.stderr
    return done.stdout


def files(root):
    return {path: path.read_bytes() for path in root.rglob("*") if path.is_file()}


@needs("shellcheck")
def test_shellcheck_passes():
    done = run("shellcheck", "setup.sh", "systemd/dhan", ".ci/run", cwd=PROJECT)
    assert (done.returncode, done.stdout) == (0, "")


@needs("systemd-analyze")
def test_systemd_verifies_the_installed_units(tmp_path):
    install(tmp_path)
    # What pip and the operating system would have put there.
    for program in ("opt/dhanbondhu/venv/bin/dhan", "usr/bin/rm", "usr/bin/systemctl"):
        (tmp_path / program).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / program).touch(0o755)
    for target in ("sysinit", "basic", "shutdown", "paths", "timers", "multi-user"):
        (tmp_path / f"etc/systemd/system/{target}.target").write_text("[Unit]\nDefaultDependencies=no\n")
    installed = [tmp_path / "etc/systemd/system" / unit.name for unit in UNITS]
    done = run("systemd-analyze", "verify", f"--root={tmp_path}", "--man=no", *installed)
    assert (len(installed), done.returncode, done.stdout + done.stderr) == (5, 0, "")


@needs("systemd-analyze")
@pytest.mark.parametrize("unit", ["dhanbondhu.service", "dhanbondhu-sync.service"])
def test_the_units_are_hardened(unit):
    done = run("systemd-analyze", "security", "--offline=yes", "--threshold=25", PROJECT / "systemd" / unit)
    assert done.returncode == 0, done.stdout


def test_a_dry_run_lists_the_steps_and_writes_nothing(tmp_path):
    steps = install(tmp_path, "--dry-run")
    assert "would write: /etc/systemd/system/dhanbondhu.service" in steps
    assert "would run: systemctl enable dhanbondhu.service" in steps
    assert not list(tmp_path.iterdir())


def test_the_package_lists_are_refreshed_for_picamera2_when_nothing_is_missing(tmp_path, monkeypatch):
    (tmp_path / "dpkg-query").write_text("#!/bin/sh\necho installed\n")
    (tmp_path / "dpkg-query").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=os.pathsep)
    update, upgrade = (step for step in install(tmp_path, "--dry-run").splitlines() if "apt-get" in step)
    assert "apt-get update" in update
    assert upgrade.endswith("--only-upgrade python3-picamera2")


def test_pip_is_held_to_the_systems_numpy(tmp_path):
    """raspberrypi/picamera2#1088"""
    steps = install(tmp_path)
    assert "venv --system-site-packages" in steps
    assert all(
        "--constraint /opt/dhanbondhu/constraints.txt" in line
        for line in steps.splitlines()
        if "/pip " in line
    )
    assert (tmp_path / "opt/dhanbondhu/constraints.txt").read_text().startswith("numpy==")


def test_installing_again_keeps_the_configuration_the_sensor_and_the_boot_file(tmp_path):
    boot, config = tmp_path / "boot/firmware/config.txt", tmp_path / "var/lib/dhanbondhu/config.toml"
    boot.parent.mkdir(parents=True)
    boot.write_text("camera_auto_detect=1\n[cm4]\notg_mode=1")
    install(tmp_path, "--sensor", "dht22")
    assert boot.read_text() == "camera_auto_detect=1\n[cm4]\notg_mode=1\n[all]\ninclude dhanbondhu.txt\n"
    assert "dtoverlay=dht11,gpiopin=4" in boot.with_name("dhanbondhu.txt").read_text()
    assert config.read_text() == TEMPLATE.read_text()
    config.write_text('lang = "en"\n')
    before = files(tmp_path)
    install(tmp_path)
    assert files(tmp_path) == before


def test_a_pi_5s_own_clock_makes_way_for_the_one_with_a_battery(tmp_path):
    install(tmp_path)
    only_pi_5, every_pi = (tmp_path / "boot/firmware/dhanbondhu.txt").read_text().split("[all]\n")
    assert only_pi_5 == "[pi5]\ndtparam=rtc=off\n"
    assert "dtoverlay=i2c-rtc,ds3231\n" in every_pi


@pytest.mark.parametrize(
    "arguments",
    [
        [],
        ["install"],
        ["demo", "a", "b"],
        ["pi", "--dry-run", "--sensor", "x"],
        ["pi", "--dry-run", "--root"],
    ],
)
def test_wrong_usage_exits_with_2(arguments):
    done = run(PROJECT / "setup.sh", *arguments)
    assert (done.returncode, done.stdout) == (2, "")
    assert "usage:" in done.stderr


def test_the_demo_names_a_missing_photo_before_it_installs_anything(tmp_path):
    done = run(PROJECT / "setup.sh", "demo", "leaf.jpg", cwd=tmp_path)
    assert (done.returncode, done.stderr) == (1, "setup.sh: there is no file leaf.jpg\n")


def test_the_keepers_commands_are_told_the_services_home(tmp_path):
    """Left to find it, they would pass it over once the card had turned read-only."""
    for name, body in {"id": "echo 0", "setpriv": 'printf "%s\\n" "$@"'}.items():
        (tmp_path / name).write_text(f"#!/bin/sh\n{body}\n")
        (tmp_path / name).chmod(0o755)
    wrapper = PROJECT / "systemd/dhan"
    done = subprocess.run(["/bin/sh", wrapper, "log"], env={"PATH": tmp_path}, capture_output=True, text=True)
    assert "DHAN_HOME=/var/lib/dhanbondhu" in done.stdout.splitlines()
