"""The office's one secret, from which its signing key and every box's key are derived."""

import os
import secrets
import tempfile
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.hkdf import HKDF
from sqlalchemy import select

from device.journal.disk import sync_folder
from device.sync.envelope import Credential, Identity
from device.sync.errors import SyncError
from office.db.schema import boxes
from office.home import Office

SECRET_BYTES = 32


@dataclass(frozen=True)
class Keys:
    """No key is in the database, and an office restored from any backup still knows its newer boxes."""

    secret: bytes = field(repr=False)

    @classmethod
    def of(cls, office: Office) -> Self:
        path = key_file(office, "secret", lambda: secrets.token_bytes(SECRET_BYTES))
        if len(secret := path.read_bytes()) != SECRET_BYTES:
            raise SyncError(f"{path} is damaged; put it back from a backup")
        return cls(secret)

    @property
    def signing_key(self) -> Ed25519PrivateKey:
        return Ed25519PrivateKey.from_private_bytes(self._derive(b"updates"))

    @property
    def signer(self) -> bytes:
        return self.signing_key.public_key().public_bytes_raw()

    def credential(self, identity: Identity) -> Credential:
        return Credential(identity, self._derive(b"box " + bytes(identity)))

    def _derive(self, purpose: bytes) -> bytes:
        return HKDF(SHA256(), length=32, salt=None, info=purpose).derive(self.secret)


def key_file(office: Office, name: str, make: Callable[[], bytes]) -> Path:
    """A private file, made on first use. Of two processes that make it at once, the first wins."""
    path = office.folder / "keys" / name
    if not path.exists():
        # Looked for again, since another process may just have made it and added the first box.
        if _has_enrolled_boxes(office) and not path.exists():
            raise SyncError(
                f"{path} is missing, and a new one would shut out every box. Check DHAN_HOME, or put it "
                "back from a backup. With no backup, revoke each box and add it again"
            )
        path.parent.mkdir(mode=0o700, exist_ok=True)
        with tempfile.NamedTemporaryFile(dir=path.parent, suffix=".part") as file, suppress(FileExistsError):
            file.write(make())
            file.flush()
            os.fsync(file.fileno())
            path.hardlink_to(file.name)
        sync_folder(path.parent)
    return path


def _has_enrolled_boxes(office: Office) -> bool:
    enrolled = select(boxes.c.id).where(boxes.c.key_issued_at > 0, boxes.c.revoked_at.is_(None))
    with office.read() as connection:
        return connection.scalar(enrolled.limit(1)) is not None
