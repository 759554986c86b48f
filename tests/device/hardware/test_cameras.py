import ast
import inspect
import sys
from functools import partial
from importlib import metadata

import cv2
import numpy as np
import pytest
from PIL import Image

from device.hardware.camera import FRAME_SIZE, FolderCamera
from device.hardware.part import Part
from device.hardware.pi_camera import PiCamera
from device.hardware.settings import CameraSettings
from device.hardware.usb_camera import UsbCamera
from tests.doubles import AfModeEnum, AfRangeEnum, Picamera2, eventually

RUST = (200, 90, 20)


def pi_camera(timeout_s=10):
    return Part("camera", partial(PiCamera, CameraSettings(timeout_s=0.02)), timeout_s=timeout_s, retry_s=0)


def shoot(camera):
    return camera.burst(3)


def test_the_double_has_the_signatures_of_the_real_picamera2():
    try:  # It cannot be imported without libcamera, so its source is read.
        source = metadata.distribution("picamera2").locate_file("picamera2/picamera2.py").read_text()
    except metadata.PackageNotFoundError:
        pytest.skip("needs: pip install --no-deps picamera2")
    (real,) = [node for node in ast.parse(source).body if getattr(node, "name", "") == "Picamera2"]
    arguments = {
        node.name: [argument.arg for argument in node.args.args]
        for node in real.body
        if isinstance(node, ast.FunctionDef)
    }
    public = [name for name in vars(Picamera2) if name == "__init__" or not name.startswith("_")]
    for name in set(public) - {"module"}:
        member = getattr(Picamera2, name)
        ours = list(inspect.signature(getattr(member, "fget", member)).parameters)
        assert ours == arguments[name][: len(ours)], name


def test_a_module_3_focuses_close_and_gives_true_colours(module):
    module.scenes = [Image.new("RGB", (64, 48), RUST)]
    frames = pi_camera().use(shoot)
    assert [(frame.mode, frame.size, frame.getpixel((9, 9))) for frame in frames] == [
        ("RGB", FRAME_SIZE, RUST)
    ] * 3
    (camera,) = module.opened
    assert camera.focus_cycles == 1
    assert camera.controls == {"AfMode": AfModeEnum.Continuous, "AfRange": AfRangeEnum.Macro}


def test_a_fixed_focus_module_is_not_asked_to_focus(module):
    module.autofocus = False
    assert len(pi_camera().use(shoot)) == 3


def test_a_slow_focus_still_gives_photos_and_is_no_fault(module):
    """raspberrypi/picamera2#884"""
    module.slow_focus = True
    part = pi_camera()
    assert len(part.use(shoot)) == 3
    assert part.fault is None
    assert module.opened[0].controls["AfMode"] == AfModeEnum.Continuous


def test_a_resting_camera_stops_streaming_and_wakes_again(module):
    part = pi_camera()
    part.use(lambda camera: (camera.preview(), camera.rest()))
    assert not module.opened[0].started
    assert part.use(lambda camera: camera.preview()).size == FRAME_SIZE


def test_a_capture_that_hangs_times_out_and_the_next_one_works(module):
    """raspberrypi/picamera2#794"""
    part = pi_camera()
    module.stalled = True
    assert part.use(shoot) is None
    assert "TimeoutError" in part.fault
    assert not module.opened[0].is_open
    module.stalled = False
    assert len(part.use(shoot)) == 3
    assert part.fault is None


def test_a_stop_that_blocks_for_ever_does_not_block_the_box(module):
    """raspberrypi/picamera2#1264"""
    part = pi_camera(timeout_s=0.3)
    module.stalled = module.stop_hangs = True
    assert part.use(shoot) is None
    assert part.use(shoot) is None
    assert part.fault
    module.stalled = module.stop_hangs = False
    module.unblock.set()
    assert eventually(lambda: part.use(lambda camera: camera.preview()))


def test_retries_on_a_camera_that_is_still_held_leak_no_file_descriptors(module):
    holder, part = Picamera2(), pi_camera()
    assert not any(part.connect() for _ in range(5))
    assert (module.leaked, "busy" in part.fault) == (0, True)
    holder.close()
    assert part.use(shoot)


def test_an_unplugged_module_is_never_opened_and_is_found_when_it_returns(module):
    part = pi_camera()
    module.plugged = False
    assert part.use(shoot) is None
    assert (module.opened, part.fault) == ([], "FileNotFoundError: there is no camera 0")
    module.plugged = True
    assert part.use(shoot)


def test_a_camera_library_that_breaks_on_import_is_only_a_camera_fault(module, tmp_path, monkeypatch):
    """raspberrypi/picamera2#1088"""
    (tmp_path / "picamera2.py").write_text("raise ValueError('numpy.dtype size changed')")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.delitem(sys.modules, "picamera2")
    part = pi_camera()
    assert part.use(shoot) is None
    assert part.fault == "ValueError: numpy.dtype size changed"


def test_a_usb_camera_gives_fresh_frames_in_true_colours_and_reports_running_dry(tmp_path, monkeypatch):
    film = cv2.VideoWriter(str(tmp_path / "film.avi"), cv2.VideoWriter.fourcc(*"MJPG"), 10, (64, 48))
    for colour in [(0, 0, 0)] * 9 + [RUST] * 3:
        film.write(np.full((48, 64, 3), colour[::-1], np.uint8))
    film.release()
    real = cv2.VideoCapture

    class Film:
        """OpenCV's own capture, on a file in place of /dev/video0."""

        def __init__(self):
            self.capture = real()

        def open(self, index, backend):
            return self.capture.open(str(tmp_path / "film.avi"))

        def __getattr__(self, name):
            return getattr(self.capture, name)

    monkeypatch.setattr(cv2, "VideoCapture", Film)
    part = Part("camera", partial(UsbCamera, CameraSettings(kind="usb")))
    for frame in part.use(shoot):
        assert frame.getpixel((9, 9)) == pytest.approx(RUST, abs=6)
    assert part.use(shoot) is None
    assert "gave no frame" in part.fault


def test_a_folder_shows_its_photos_in_turn_and_passes_over_broken_ones(tmp_path):
    for name, width in (("a.png", 40), ("c.JPG", 50)):
        Image.new("RGB", (width, 40)).save(tmp_path / name)
    (tmp_path / "b.jpg").touch()
    camera = FolderCamera(tmp_path)
    assert [(camera.preview().width, camera.burst(2)[1].width) for _ in range(3)] == [
        (40, 40),
        (50, 50),
        (40, 40),
    ]
