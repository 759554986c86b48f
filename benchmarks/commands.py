"""Whole commands, from a new process to its exit, on small and large inputs.

python -m benchmarks.commands PHOTOS CAMERA_PHOTOS
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from office.learning.lessons import MOST_PHOTOS_A_LABEL
from rules.labels import CLASSES
from train.dataset import Photo, in_split, load_photos

WEATHER = ["--temp", "26", "--humidity", "92", "--rain", "80"]


def class_folders(root: Path, photos: list[Photo], labels: tuple[str, ...], each: int) -> Path:
    for label in labels:
        (root / label).mkdir(parents=True)
        for number, photo in enumerate([photo for photo in photos if photo.label == label][:each]):
            (root / label / f"{number}{photo.path.suffix}").symlink_to(photo.path)
    return root


def main(data: Path, camera_photos: Path) -> None:
    photos, large = in_split(load_photos(data), "train"), min(camera_photos.glob("*.jpg"))
    with tempfile.TemporaryDirectory() as name:
        home = Path(name)
        few = class_folders(home / "few", photos, CLASSES[:3], 20)
        most = class_folders(home / "most", photos, CLASSES, MOST_PHOTOS_A_LABEL)
        counted = f"{len(list(most.glob('*/*')))} small photos"
        commands: dict[str, list[object]] = {
            "Python alone": ["python", "-c", ""],
            "risk": ["dhan", "risk", "blast", *WEATHER],
            "diagnose, one of 12 megapixels": ["dhan", "diagnose", large, *WEATHER],
            "the same, with --report": ["dhan", "diagnose", large, *WEATHER, "--report", home / "report.png"],
            f"diagnose, {counted}": ["dhan", "diagnose", most, "--json", *WEATHER],
            "learn, 60 small photos": ["dhan-office", "learn", "--photos", few, "--out", home / "a"],
            f"learn, {counted}": ["dhan-office", "learn", "--photos", most, "--out", home / "b"],
        }
        for title, (program, *words) in commands.items():
            command = [Path(sys.executable).with_name(str(program)), *map(str, words)]
            start = time.perf_counter()
            subprocess.run(command, env=os.environ | {"DHAN_HOME": name}, capture_output=True, check=True)
            print(f"{title:36}{time.perf_counter() - start:7.2f} s")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
