"""Photos as files named by their SHA-256, so that a repeated upload is stored once."""

import hashlib
from dataclasses import dataclass
from pathlib import Path

from device.sync.files import write_file


def is_whole(stored: Path) -> bool:
    return stored.is_file() and hashlib.sha256(stored.read_bytes()).hexdigest() == stored.stem


@dataclass(frozen=True)
class PhotoStore:
    folder: Path

    def path(self, digest: str) -> Path:
        return self.folder / digest[:2] / f"{digest}.jpg"

    def put(self, photo: bytes) -> str:
        """Store the photo durably and return its digest."""
        digest = hashlib.sha256(photo).hexdigest()
        if not is_whole(self.path(digest)):
            write_file(self.path(digest), photo)
        return digest
