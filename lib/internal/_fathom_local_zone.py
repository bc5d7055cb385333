"""The local time zone, as time.tzset() reads it from the variable TZ."""

import os
import time
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError, _zoneinfo  # type: ignore[attr-defined]

EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
DAY = 86400
# `datetime` ends at the year 9999. The calendar repeats after 400 years, and a zone's last rule with it.
CYCLE = 146097 * DAY
EARLIEST = -4 * CYCLE


class LocalZone:
    def __init__(self, zone: tzinfo) -> None:
        self.zone = zone

    def describe(self, seconds: int) -> tuple[int, bool, str]:
        """The offset from UTC at a moment, whether it is summer time, and its name."""
        seconds = max(seconds, EARLIEST) if seconds < CYCLE else CYCLE + seconds % CYCLE
        local = (EPOCH + timedelta(seconds=seconds)).astimezone(self.zone)
        return int((local.utcoffset() or timedelta()).total_seconds()), bool(local.dst()), local.tzname() or ""

    def offset_of_reading(self, reading: int, is_summer: int) -> int:
        """The offset of a clock that shows `reading`. If `is_summer` is not negative, it says which time that keeps."""
        before, after = self.describe(reading - DAY), self.describe(reading + DAY)
        candidates = [each for each in (before, after) if self.describe(reading - each[0]) == each] or [before]
        if is_summer >= 0:
            seasons = [self.describe(reading + days * DAY) for days in (0, -91, 91, -182, 182)]
            candidates = [each for each in candidates + seasons if each[1] == bool(is_summer)] or candidates
        return candidates[0][0]


def zone_of_rule(rule: str) -> tzinfo:
    """Understand a rule in POSIX's form, such as CET-1CEST,M3.5.0,M10.5.0/3, as a zone file without transitions."""
    parsed = _zoneinfo._parse_tz_str(rule)
    if not isinstance(parsed, _zoneinfo._TZStr):
        return timezone(parsed.utcoff, parsed.tzname)
    zone = ZoneInfo.no_cache("UTC")
    vars(zone).update(_tz_after=parsed, _fixed_offset=False, _trans_utc=[], _trans_local=[[], []])
    return zone


def find_zone(setting: str) -> tzinfo:
    """As for the C library, a setting that means nothing means UTC."""
    for find in ZoneInfo, zone_of_rule:
        try:
            return find(setting.removeprefix(":"))
        except (ValueError, ZoneInfoNotFoundError):
            pass
    return UTC


def reset() -> LocalZone | None:
    """Read TZ, and set the variables of `time`. UTC needs no rules."""
    if (os.environ.get("TZ") or "UTC") == "UTC":
        time.timezone = time.altzone = time.daylight = 0
        time.tzname = "UTC", "UTC"
        return None
    local = LocalZone(find_zone(os.environ["TZ"]))
    new_year = int(datetime(time.gmtime().tm_year, 1, 1, tzinfo=UTC).timestamp())
    winter, summer = sorted((local.describe(new_year + days * DAY) for days in (0, 182)), key=lambda each: each[0])
    time.timezone, time.altzone = -winter[0], -summer[0]
    time.daylight = int(winter[0] != summer[0])
    time.tzname = winter[2], summer[2]
    return local
