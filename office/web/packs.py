"""Which rule pack words a stored case."""

from functools import lru_cache

from device.sync.active import pack_in
from office.home import Office
from office.sync.releases import Damaged, newest
from rules.pack import SHIPPED, Pack, PackError, load_pack

# A published folder never changes.
_published_pack = lru_cache(maxsize=4)(pack_in)


def pack_for(office: Office, used: str) -> Pack:
    """The pack that the box used ("name version") if the office has it, or else the current one."""
    current = _current(office)
    packs = (current, *map(load_pack, SHIPPED))
    return next((pack for pack in packs if pack.title == used), current)


def _current(office: Office) -> Pack:
    try:
        latest = newest(office, "pack")
        return _published_pack(latest.folder) if latest else load_pack()
    except (Damaged, PackError):  # Officers can still review. The overview names what is damaged.
        return load_pack()
