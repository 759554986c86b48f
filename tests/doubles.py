"""Stand-ins for what only a Pi has, each at the lowest seam."""

import sys
import threading
import time
from enum import Enum
from types import SimpleNamespace

import numpy as np
import pytest
from gpiozero import Device
from gpiozero.pins.mock import MockFactory
from PIL import Image

from tests.models import leaf_photo

AfModeEnum = Enum("AfModeEnum", "Manual Auto Continuous")
AfRangeEnum = Enum("AfRangeEnum", "Normal Macro Full")


@pytest.fixture
def pins(monkeypatch):
    factory = MockFactory()
    monkeypatch.setattr(Device, "pin_factory", factory)
    monkeypatch.setenv("GPIOZERO_PIN_FACTORY", "mock")
    yield factory
    factory.close()


@pytest.fixture
def module(monkeypatch):
    """A camera module on the ribbon cable. Its attributes say how it behaves."""
    module = SimpleNamespace(
        scenes=[leaf_photo()], autofocus=True, plugged=True, stalled=False, stop_hangs=False, opened=[]
    )
    module.unblock, module.slow_focus = threading.Event(), False
    monkeypatch.setattr(Picamera2, "module", module)
    monkeypatch.setattr("device.hardware.pi_camera.SETTLE_S", 0)
    monkeypatch.setitem(sys.modules, "picamera2", SimpleNamespace(Picamera2=Picamera2))
    controls = SimpleNamespace(AfModeEnum=AfModeEnum, AfRangeEnum=AfRangeEnum)

    def acquire():
        if any(camera.is_open for camera in module.opened):
            raise RuntimeError("Failed to acquire camera: Device or resource busy")

    module.acquire, module.leaked = acquire, 0
    manager = SimpleNamespace(cameras=[SimpleNamespace(acquire=acquire, release=lambda: None)])
    libcamera = SimpleNamespace(controls=controls, CameraManager=SimpleNamespace(singleton=lambda: manager))
    monkeypatch.setitem(sys.modules, "libcamera", libcamera)
    yield module
    module.unblock.set()


class Picamera2:
    """Has the real class's signatures, which a test checks, and its ways of going wrong."""

    module = None

    @staticmethod
    def global_camera_info():
        return [{"Num": 0}] if Picamera2.module.plugged else []

    def __init__(self, camera_num=0, verbose_console=None, tuning=None, allocator=None):
        self.module.leaked += 1  # The real class makes a pipe first, and closes it only if it opened.
        self.module.acquire()
        self.module.leaked -= 1
        self.module.opened.append(self)
        self.is_open, self.started, self.job_queued = True, False, False
        self.controls, self.focus_cycles, self.frames = {}, 0, 0

    @property
    def camera_controls(self):
        return dict.fromkeys(["ExposureTime", *(["AfMode", "AfRange", "AfTrigger"] * self.module.autofocus)])

    def create_preview_configuration(
        self, main=None, lores=None, raw=None, transform=None, colour_space=None, buffer_count=4
    ):
        return {"format": "XBGR8888", "size": (640, 480), **(main or {})}

    def configure(self, camera_config=None):
        self.config = camera_config

    def set_controls(self, controls):
        if unknown := controls.keys() - self.camera_controls:
            raise RuntimeError(f"Control {unknown} is not advertised by libcamera")
        self.controls |= controls

    def start(self, config=None, show_preview=False):
        self.started = True

    def autofocus_cycle(self, wait=None, signal_function=None):
        self.set_controls({"AfMode": AfModeEnum.Auto})
        self._await_frame(wait, slow=self.module.slow_focus)
        self.focus_cycles += 1
        return True

    def capture_array(self, name="main", wait=None, signal_function=None):
        self._await_frame(wait)
        self.frames += 1
        scene = self.module.scenes[self.frames % len(self.module.scenes)].resize(self.config["size"])
        layouts = {"BGR888": [0, 1, 2], "RGB888": [2, 1, 0], "XBGR8888": [0, 1, 2, 3]}
        return np.asarray(scene.convert("RGBA"))[..., layouts[self.config["format"]]]

    def cancel_all_and_flush(self):
        self.job_queued = False

    def stop(self):
        if self.job_queued or self.module.stop_hangs:
            self.module.unblock.wait()
        self.started = False

    def close(self):
        self.stop()
        self.is_open = False

    def _await_frame(self, wait, slow=False):
        # Jobs run in order, and one that timed out stays at the head of the queue.
        if slow or self.job_queued or self.module.stalled or not self.started:
            self.job_queued = True
            self.module.unblock.wait(None if wait in (None, True) else wait)
            raise TimeoutError


def make_framebuffer(root, size=(320, 240), bits=32, padding=0):
    """A file as /dev/fb1, with its folder under root/sys."""
    stride = size[0] * bits // 8 + padding
    about = root / "sys/class/graphics/fb1"
    about.mkdir(parents=True)
    (about / "modes").write_text("U:{}x{}p-0\n".format(*size))
    (about / "virtual_size").write_text(f"{size[0]},{size[1] * 2}\n")
    (about / "bits_per_pixel").write_text(f"{bits}\n")
    (about / "stride").write_text(f"{stride}\n")
    (root / "fb1").write_bytes(bytes(stride * size[1]))
    return root / "fb1"


def read_framebuffer(path, size=(320, 240), layout="BGRX", stride=0):
    return Image.frombytes("RGB", size, path.read_bytes(), "raw", layout, stride)


def make_sensor(root, folder="class/hwmon/hwmon2", name="sht4x", **files):
    device = root / "sys" / folder
    device.mkdir(parents=True, exist_ok=True)
    for file, value in {"name": name, **files}.items():
        (device / file).write_text(f"{value}\n")
    return device


def eventually(condition, limit_s=30):
    """The condition's first true value."""
    deadline = time.monotonic() + limit_s
    while not (value := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.01)
    return value
