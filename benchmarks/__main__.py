"""Times every interface in one run, each beside its baseline where it has one.

python -m benchmarks PHOTOS CAMERA_PHOTOS [PART...]

PHOTOS is a labelled collection of small photos, and CAMERA_PHOTOS a folder of 12-megapixel JPEGs.
"""

import subprocess
import sys
from pathlib import Path

from train.dataset import load_photos


def main(photos: str, camera_photos: str, *chosen: str) -> None:
    small_photos = next(photo.path.parent for photo in load_photos(Path(photos)) if photo.label == "blast")
    runs = [
        ("diagnose", camera_photos),
        ("diagnose", str(small_photos)),
        ("commands", photos, camera_photos),
        ("kiosk",),
        ("service",),
        ("journal",),
        ("sync_seasons",),
        ("sync_ingest",),
        ("office_pages",),
        ("training", photos),
    ]
    if unknown := set(chosen) - {part for part, *_ in runs}:
        sys.exit(f"there is no part named {', '.join(sorted(unknown))}")
    failed = []
    for part, *arguments in runs:
        if part in chosen or not chosen:
            print(f"\n== {part}", *arguments, flush=True)
            if subprocess.run([sys.executable, "-m", f"benchmarks.{part}", *arguments]).returncode:
                failed.append(part)
    sys.exit(f"failed, or missed a goal: {', '.join(failed)}" if failed else 0)


if __name__ == "__main__":
    main(*sys.argv[1:])
