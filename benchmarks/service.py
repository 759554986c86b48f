"""The running service's idle CPU, its time from frame to pixels, and its memory over many presses.

python -m benchmarks.service [PRESSES [IDLE_SECONDS]]
"""

import os
import random
import re
import statistics
import sys
import tempfile
import threading
import time
from pathlib import Path

from gpiozero import Device

from device.screen.views import AnotherLeaf, Choice, Question, Verdict, View, Working
from device.service.box import Box
from tests.busy_box import Camera, build, keep_pressing
from tests.doubles import eventually
from tests.models import leaf_photo


def megabytes(field: str) -> float:
    return int(re.findall(rf"{field}:\s*(\d+)", Path("/proc/self/status").read_text())[0]) / 1024


def measure_idle(box: Box, seconds: int) -> None:
    eventually(lambda: box.url, 120)
    time.sleep(3)
    used = time.process_time()
    time.sleep(seconds)
    share = (time.process_time() - used) / seconds
    print(f"idle with the kiosk up: {share:.2%} of a core, {megabytes('VmRSS'):.0f} MB")


def measure_presses(box: Box, camera: Camera, presses: int) -> None:
    delays: list[float] = []
    screens = [0]

    def drawn(view: View) -> None:
        if isinstance(view, Verdict) and camera.shot_at:
            delays.append((time.perf_counter() - camera.shot_at) * 1000)
            camera.shot_at = 0
        screens[0] += not isinstance(view, Working | Choice | Question | AnotherLeaf)
        Device.pin_factory.pin(22).clear_states()  # A mock pin remembers every change.
        Device.pin_factory.pin(27).clear_states()

    keep_pressing(box, random.Random(0), after=drawn)
    box.board.presses.put(time.monotonic())
    for mark in range(presses // 5, presses + 1, presses // 5):
        held = [megabytes("VmRSS")]  # One reading would swing by the frames that are in hand.
        while screens[0] < mark:
            time.sleep(0.2)
            held.append(megabytes("VmRSS"))
        print(f"up to {mark} presses: median {statistics.median(held):.0f} MB")
    print(f"peak {megabytes('VmHWM'):.0f} MB")
    median, slow = statistics.median(delays), statistics.quantiles(delays, n=20)[-1]
    print(f"frame to pixels, {len(delays)} photos: median {median:.0f} ms, 95% within {slow:.0f} ms")


def main(presses: int = 10_000, idle_seconds: int = 60) -> None:
    with tempfile.TemporaryDirectory() as folder:
        camera = Camera(leaf_photo())
        box = build(Path(folder), camera, "blast")
        running = threading.Thread(target=box.run)
        running.start()
        try:
            measure_idle(box, idle_seconds)
            measure_presses(box, camera, presses)
        finally:
            box.loop.stop()
            running.join()


if __name__ == "__main__":
    if "MALLOC_ARENA_MAX" not in os.environ:  # As the unit has it. The C library reads it only at the start.
        os.execve(sys.executable, sys.orig_argv, os.environ | {"MALLOC_ARENA_MAX": "2"})
    main(*map(int, sys.argv[1:]))
