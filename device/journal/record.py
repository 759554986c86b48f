"""What the journal holds, and how a case is packed into a row."""

import zlib
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from mmap import mmap
from typing import Literal

from pydantic import BaseModel, ConfigDict, ValidationError

from device.clock import local
from device.journal.faults import JournalError
from device.result import Result, explain
from rules.labels import LABELS, OTHER_RICE, Label
from rules.pack import Pack
from rules.stage import NEAR_HARVEST
from rules.text import Lang

_MARK = b"DHANCASE1"
# SQLite splits a longer row across pages, where `carve` cannot follow it.
_PAGE = 4096


class Reply(BaseModel):
    """An officer's answer."""

    model_config = ConfigDict(frozen=True)

    text: str = ""
    label: Literal[Label, "other_rice", "not_rice", "retake"] | None = None
    officer: str = ""
    utc: float | None = None


@dataclass(frozen=True)
class Photo:
    ticket: int
    record_id: str
    number: int
    size: int
    sha256: str
    doubtful: bool
    sent: bool


class Case(BaseModel):
    """Stored compressed behind a mark: the checksum shows damage, and the mark finds it in a wrecked file."""

    model_config = ConfigDict(frozen=True)

    id: str
    ticket: int
    revision: int = 1
    boot: str
    uptime: float
    utc: float | None
    photo_count: int = 0
    result: Result

    def packed(self) -> bytes:
        return _MARK + zlib.compress(self.model_dump_json(include=set(Case.model_fields)).encode())

    @property
    def doubtful(self) -> bool:
        """Whether an officer needs to see the photos."""
        return self.result.status == "unsure" or self.result.rests_on == "answers"


class Record(Case):
    seq: int
    sent: bool = False
    reply: Reply | None = None

    @property
    def when(self) -> datetime | None:
        return None if self.utc is None else local(self.utc)

    def reviewed(self, pack: Pack, lang: Lang) -> Result:
        """The result in `lang`, with the officer's verdict in place of the box's if there is one."""
        result = self.result
        if self.reply and (said := self.reply.label):
            label = said if said in LABELS else None
            status = "diagnosed" if label else "unsure" if said == OTHER_RICE else said
            # A verdict may be read weeks later, when a crop that could be sprayed is near harvest.
            stage = result.stage if result.stage == NEAR_HARVEST else None
            verdict: dict[str, object] = {
                "status": status,
                "label": label,
                "rests_on": "officer",
                "stage": stage,
                "fault": "unclear" if status == "retake" else None,
                "confidence": None,
                "shortlist": [],
                "affected": None if label in (None, "healthy") else result.affected,
            }
            result = result.model_copy(update=verdict)
        return explain(result, pack, lang)


def unpack(packed: bytes) -> Case:
    """Raises zlib.error if the bytes are damaged."""
    if not isinstance(packed, bytes):
        raise zlib.error("not a packed case")
    try:
        return Case.model_validate_json(zlib.decompress(packed.removeprefix(_MARK)))
    except ValidationError as error:  # The checksum held, so this is no damage, and must start no salvage.
        raise JournalError("newer", f"a case has an unknown form: {error}") from error


def carve(content: mmap) -> Iterator[Case]:
    """Every whole case in a database file, whatever has become of its structure."""
    start = 0
    while (found := content.find(_MARK, start)) >= 0:
        start = found + len(_MARK)
        with suppress(zlib.error, JournalError):
            yield unpack(content[found : found + _PAGE])
