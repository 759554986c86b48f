"""Publishing a model or rule pack: test-run, signed, then put where syncs find it."""

import shutil
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from pydantic import ValidationError

from device.journal.disk import sync_folder
from device.sync.errors import SyncError, UpdateError
from device.sync.files import write_file
from device.sync.release import FILES, PACK_FILE, File, Kind, Release, SignedRelease
from device.sync.trial import try_out
from device.vision.bundle import SHIPPED, Bundle
from device.vision.memory import MEMORY_FILE
from office.home import Office
from office.sync.keys import Keys
from rules.pack import load_pack

SIGNED_FILE = "release.json"


class Damaged(SyncError):
    """The newest release is not as it was signed. No older one stands in: it was replaced for a reason."""

    def __init__(self, kind: Kind, file: Path) -> None:
        remedy = "Put it back from a backup, or run `dhan-office publish` again"
        afresh = f" (the shipped model is {SHIPPED})" if kind == "model" else ""
        super().__init__(f"{file} is damaged or missing, so no box can fetch that {kind}. {remedy}{afresh}.")
        self.kind, self.file = kind, file


@dataclass(frozen=True)
class Published:
    folder: Path
    signed: SignedRelease
    release: Release


def publish_model(office: Office, bundle: Bundle, memory: bytes | None = None) -> Release:
    """`memory` is kept beside the bundle for the next refit, and is never sent to a box."""

    def fill(folder: Path) -> None:
        bundle.save(folder)
        if memory is not None:
            write_file(folder / MEMORY_FILE, memory)

    return _publish(office, "model", bundle.about.version, fill)


def publish_pack(office: Office, path: Path) -> Release:
    pack = load_pack(path)
    return _publish(
        office,
        "pack",
        pack.title,
        lambda folder: shutil.copyfile(path, folder / PACK_FILE),
    )


def newest(office: Office, kind: Kind, above: int = 0) -> Published | None:
    """Raises Damaged. With `above`, a box's serial, a sync that needs no update reads no file."""
    if (serial := _last_serial(office, kind)) <= above:
        return None
    folder = office.folder / "releases" / f"{kind}-{serial}"
    signer = Keys.of(office).signer
    try:
        signed = SignedRelease.model_validate_json((folder / SIGNED_FILE).read_bytes())
        release = signed.verified(signer)
    except (OSError, ValueError, SyncError):
        raise Damaged(kind, folder / SIGNED_FILE) from None
    for name, file in release.files.items():
        if not file.is_at(folder / name):
            raise Damaged(kind, folder / name)
    return Published(folder, signed, release)


def damaged(office: Office) -> Iterator[Damaged]:
    for kind in FILES:
        try:
            newest(office, kind)
        except Damaged as damage:
            yield damage


def published_bundle_folder(office: Office) -> Path:
    """The bundle that boxes run once they have synced."""
    latest = newest(office, "model")
    return latest.folder if latest else SHIPPED


def _last_serial(office: Office, kind: Kind) -> int:
    serials = (path.name.partition("-")[2] for path in (office.folder / "releases").glob(f"{kind}-*"))
    return max((int(serial) for serial in serials if serial.isdecimal()), default=0)


def _publish(office: Office, kind: Kind, version: str, fill: Callable[[Path], object]) -> Release:
    releases = office.folder / "releases"
    releases.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(dir=releases, suffix=".part") as scratch:
        staged = Path(scratch) / kind
        staged.mkdir()
        fill(staged)
        contents = {name: (staged / name).read_bytes() for name in FILES[kind]}
        # Counting from the time keeps serials rising after a restore has lost the latest releases.
        serial = max(int(time.time()), _last_serial(office, kind) + 1)
        try:
            files = {name: File.of(content) for name, content in contents.items()}
            release = Release(kind=kind, serial=serial, version=version, files=files)
        except ValidationError as error:
            raise UpdateError(f"the {kind} cannot be published: {error.errors()[0]['msg']}") from None
        try_out(kind, staged)
        manifest = release.model_dump_json()
        signed = SignedRelease(
            manifest=manifest, signature=Keys.of(office).signing_key.sign(manifest.encode())
        )
        for name, content in (contents | {SIGNED_FILE: signed.model_dump_json().encode()}).items():
            write_file(staged / name, content)
        staged.rename(releases / release.folder_name)
        sync_folder(releases)
    return release
