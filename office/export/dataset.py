"""Reviewed photos as class folders with a manifest, for `dhan-train fit`."""

import csv
import hashlib
import shutil
from dataclasses import dataclass
from pathlib import Path

from device.vision.bundle import Bundle
from device.vision.classifier import Classifier
from office.home import Office
from office.learning.lessons import missed_shots
from office.photos import is_whole
from office.review import reviewed_cases
from office.sync.releases import published_bundle_folder

MANIFEST = "manifest.csv"
SOURCE = "office"
# Seven cases in ten train the model.
SPLITS = ("train",) * 14 + ("val",) * 3 + ("test",) * 3


@dataclass
class Exported:
    photos: int = 0
    missing: int = 0


def export_dataset(office: Office, folder: Path) -> Exported:
    """A case's photos share a group and a split, and the split stays the same from one export to the next."""
    exported = Exported()
    written: set[Path] = set()
    classifier = Classifier(Bundle.load(published_bundle_folder(office)))
    folder.mkdir(parents=True, exist_ok=True)
    with (folder / MANIFEST).open("x", encoding="utf-8", newline="") as file:
        manifest = csv.writer(file)
        manifest.writerow(("path", "label", "source", "group", "split"))
        for case in reviewed_cases(office):
            group = f"case-{case.id}"
            split = SPLITS[int.from_bytes(hashlib.sha256(group.encode()).digest()) % len(SPLITS)]
            missed = missed_shots(case.photos, classifier)
            # One photo sent with two cases must not land in two splits.
            for photo in (photo for photo in case.photos if photo not in written and photo not in missed):
                if not is_whole(photo):
                    exported.missing += 1
                    continue
                path = f"{case.label}/{group}-{photo.stem[:12]}.jpg"
                (folder / case.label).mkdir(exist_ok=True)
                shutil.copyfile(photo, folder / path)
                manifest.writerow((path, case.label, SOURCE, group, split))
                written.add(photo)
    exported.photos = len(written)
    return exported
