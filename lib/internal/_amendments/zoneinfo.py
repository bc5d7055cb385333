"""Gives `zoneinfo` the time zones that were embedded when Fathom was built, for keys that it finds nowhere else,
and puts its native shortcuts in place.
"""

import io
import sys

from _fathom_shortcuts import shortcut

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import IO, Any


def embedded_zones() -> dict[str, bytes]:
    zones: dict[str, bytes] = __import__("_fathom_zones").ZONES
    return zones


def amend(module: "dict[str, Any]") -> None:
    # A fresh import of the package finds its modules loaded, and does not bind them again.
    common, paths = sys.modules["zoneinfo._common"], sys.modules["zoneinfo._tzpath"]
    open_installed = common.load_tzdata
    list_installed = module["available_timezones"]

    def load_tzdata(key: str) -> "IO[bytes]":
        data = embedded_zones().get(key)
        return open_installed(key) if data is None else io.BytesIO(data)

    def available_timezones() -> set[str]:
        """Return the keys of all the zones in `TZPATH`, or else of the embedded ones."""
        return {*list_installed(), *(() if paths.TZPATH else embedded_zones())}

    vars(common)["load_tzdata"] = load_tzdata
    module["available_timezones"] = available_timezones

    zone = module["ZoneInfo"]
    describe = zone.__repr__

    def __repr__(self: object) -> str:
        return ("zoneinfo." if type(self) is zone else "") + str(describe(self))

    zone.__repr__ = __repr__
    data = sys.modules["zoneinfo._zoneinfo"]._ttinfo, "utcoff", "dstoff", "tzname", zone
    for name in "utcoffset", "dst", "tzname", "fromutc":
        setattr(zone, name, shortcut(f"ZoneInfo.{name}", getattr(zone, name), *data))
