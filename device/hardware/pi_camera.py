"""A Raspberry Pi camera module, through picamera2."""

import time

from PIL import Image

from device.hardware.camera import FRAME_SIZE
from device.hardware.settings import CameraSettings

# Exposure and white balance need about this long after the stream starts.
SETTLE_S = 0.7


class PiCamera:
    def __init__(self, settings: CameraSettings) -> None:
        from libcamera import CameraManager, controls
        from picamera2 import Picamera2

        # A Picamera2 that fails to open leaks a file descriptor, and a night of retries would leave none
        # for the journal. So first see that the camera is there, and that nothing else still holds it.
        cameras = Picamera2.global_camera_info()
        if settings.index >= len(cameras):
            raise FileNotFoundError(f"there is no camera {settings.index}")
        trial = CameraManager.singleton().cameras[cameras[settings.index]["Num"]]
        trial.acquire()
        trial.release()
        self._timeout_s = settings.timeout_s
        self._settled_at: float | None = None
        self._camera = Picamera2(settings.index)
        try:
            self._has_autofocus = "AfMode" in self._camera.camera_controls
            self._aiming = {"AfMode": controls.AfModeEnum.Continuous, "AfRange": controls.AfRangeEnum.Macro}
            # libcamera names formats from the last byte: BGR888 is the one that gives R, G, B.
            stream = {"format": "BGR888", "size": FRAME_SIZE}
            self._camera.configure(self._camera.create_preview_configuration(stream, buffer_count=3))
        except Exception:
            self._camera.close()
            raise

    def preview(self) -> Image.Image:
        self._wake()
        return self._frame()

    def burst(self, count: int) -> list[Image.Image]:
        time.sleep(max(0, self._wake() - time.monotonic()))
        if self._has_autofocus:
            self._focus()
        frames = [self._frame() for _ in range(count)]
        self._follow_the_leaf()
        return frames

    def rest(self) -> None:
        self._camera.stop()
        self._settled_at = None

    def close(self) -> None:
        # A capture that timed out is still queued, and stopping would wait behind it for ever.
        self._camera.cancel_all_and_flush()
        self._camera.close()

    def _wake(self) -> float:
        if self._settled_at is None:
            self._follow_the_leaf()
            self._camera.start()
            self._settled_at = time.monotonic() + SETTLE_S
        return self._settled_at

    def _focus(self) -> None:
        """A failed or unfinished focus is left to the blur check, which tells the farmer what to change."""
        try:
            self._camera.autofocus_cycle(wait=self._timeout_s)
        except TimeoutError:
            # The lens steps by frames, so in dim light a sound camera is slow. Captures would queue behind.
            self._camera.cancel_all_and_flush()

    def _follow_the_leaf(self) -> None:
        # A fixed-focus module refuses these controls.
        if self._has_autofocus:
            self._camera.set_controls(self._aiming)

    def _frame(self) -> Image.Image:
        return Image.fromarray(self._camera.capture_array("main", wait=self._timeout_s))
