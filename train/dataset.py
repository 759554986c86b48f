"""Labelled photos, from a manifest or from plain class folders."""

import contextlib
import csv
import hashlib
import io
import os
import random
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from PIL import Image

from device.journal.export import as_text
from device.vision.decode import PhotoError, find_photos, read_photo
from device.vision.preprocess import Pixels, model_input
from rules.labels import CLASSES, parse_class

MANIFEST = "manifest.csv"
SPLITS = ("train", "val", "test")
TEST_SHARE = 0.15
VAL_SHARE_OF_REST = 0.2


class DatasetError(ValueError):
    """The photos cannot be used as they are."""


@dataclass(frozen=True)
class Photo:
    path: Path
    label: str
    source: str
    group: str  # Photos of one scene, which must never be split apart.
    split: str


def load_photos(data: Path) -> list[Photo]:
    """`data` is a manifest, a folder that holds one, or a folder of class folders."""
    data = data.resolve()
    manifest = data / MANIFEST if data.is_dir() else data
    photos = _read_manifest(manifest) if manifest.exists() else read_folders(data)
    if not photos:
        raise DatasetError(f"{data} holds no photos")
    if not any(photo.split for photo in photos):
        return split_groups(photos)
    splits: dict[str, str] = {}
    for photo in photos:
        if photo.split not in SPLITS:
            raise DatasetError(f"{photo.path}: split {photo.split!r} is not one of {', '.join(SPLITS)}")
        if splits.setdefault(photo.group, photo.split) != photo.split:
            raise DatasetError(f"group {photo.group!r} lies in two splits, so its scores would leak")
    return photos


def in_split(photos: Sequence[Photo], split: str) -> list[Photo]:
    return [photo for photo in photos if photo.split == split]


def in_fold(photos: Sequence[Photo], fold: int, folds: int) -> list[Photo]:
    """Grouped k-fold: part `fold` (from 1) is test, the next is val. The data's own `test` takes no part."""
    photos = [photo for photo in photos if photo.split != "test"]
    parts: dict[str, int] = {}
    for group in _shuffled_groups(photos):
        parts.update({name: (len(parts) + place) % folds for place, name in enumerate(group)})
    names = {fold - 1: "test", fold % folds: "val"}
    return [replace(photo, split=names.get(parts[photo.group], "train")) for photo in photos]


def without_sources(photos: Sequence[Photo], sources: Collection[str]) -> list[Photo]:
    """Drop those sources, and every scene that another source shares with them."""
    if unknown := set(sources) - {photo.source for photo in photos}:
        raise DatasetError(f"there is no source named {', '.join(sorted(unknown))}")
    touched = {photo.group for photo in photos if photo.source in sources}
    return [photo for photo in photos if photo.group not in touched]


def open_photo(photo: Photo) -> Image.Image:
    try:
        return read_photo(photo.path)
    except PhotoError as error:
        raise DatasetError(f"{photo.path}: {error}") from error


def load_pixels(photos: Sequence[Photo], size: int) -> Pixels:
    pixels = np.empty((len(photos), size, size, 3), np.uint8)
    for index, photo in enumerate(photos):
        pixels[index] = model_input(open_photo(photo), size)
    return pixels


def read_folders(root: Path) -> list[Photo]:
    """Class folders, or a folder of them for each source, not yet split. Copies of a file are one group."""
    photos = []
    for path in find_photos(root):
        folders = path.relative_to(root).parts[:-1]
        if not folders:
            raise DatasetError(f"{path} lies in no class folder")
        source, name = (
            folders[:2] if len(folders) > 1 and not _is_label(folders[0]) else (root.name, folders[0])
        )
        digest = hashlib.sha1(path.read_bytes()).hexdigest()
        photos.append(Photo(path, _label(name, str(path.parent)), source, digest, ""))
    if not photos:
        raise DatasetError(f"{root} holds no photos")
    return photos


def write_manifest(photos: Sequence[Photo], manifest: Path) -> None:
    folder = manifest.resolve().parent
    with manifest.open("w", encoding="utf-8-sig", newline="") as file:
        table = csv.writer(file)
        table.writerow(["path", "label", "source", "group", "split"])
        for photo in photos:
            # The leading dot keeps a spreadsheet from taking a file's name for a formula.
            path = f"./{os.path.relpath(photo.path, folder)}"
            table.writerow([path, photo.label, as_text(photo.source), photo.group, photo.split])


def _read_manifest(manifest: Path) -> list[Photo]:
    try:
        text = manifest.read_text(encoding="utf-8-sig")
        delimiter = max(",;\t", key=text.lstrip().partition("\n")[0].count)
        rows = [[cell.strip() for cell in row] for row in csv.reader(io.StringIO(text), delimiter=delimiter)]
    except (UnicodeDecodeError, csv.Error) as error:
        raise DatasetError(f"{manifest} is not a UTF-8 CSV file: {error}") from error
    lines = [(line, row) for line, row in enumerate(rows, 1) if any(row)]
    header = [name.lower() for name in lines[0][1]] if lines else []
    if not {"path", "label"} <= set(header):
        raise DatasetError(f"{manifest}: the first row must name the columns path and label")
    photos = []
    for line, row in lines[1:]:
        cells = defaultdict(str, zip(header, row, strict=False))
        path = manifest.parent / cells["path"].replace("\\", "/")
        label = _label(cells["label"], f"{manifest}, line {line}")
        source = cells["source"] or manifest.parent.name
        photos.append(Photo(path, label, source, cells["group"] or cells["path"], cells["split"].lower()))
    return photos


def _is_label(name: str) -> bool:
    with contextlib.suppress(ValueError):
        return bool(parse_class(name))
    return False


def _label(name: str, where: str) -> str:
    try:
        return parse_class(name)
    except ValueError as error:
        raise DatasetError(f"{where}: {error}") from None


def split_groups(photos: Sequence[Photo]) -> list[Photo]:
    """For each label, 15% of the groups are test, and 20% of the rest are val."""
    splits: dict[str, str] = {}
    for groups in _shuffled_groups(photos):
        test = round(len(groups) * TEST_SHARE)
        val = round((len(groups) - test) * VAL_SHARE_OF_REST)
        names = ["test"] * test + ["val"] * val + ["train"] * (len(groups) - test - val)
        splits.update(zip(groups, names, strict=True))
    return [replace(photo, split=splits[photo.group]) for photo in photos]


def _shuffled_groups(photos: Sequence[Photo]) -> list[list[str]]:
    """The groups of each label, in a fixed random order. A group with two labels goes with one."""
    labels = {photo.group: photo.label for photo in photos}
    by_label = [sorted(group for group in labels if labels[group] == label) for label in CLASSES]
    return [random.Random(0).sample(groups, len(groups)) for groups in by_label]
