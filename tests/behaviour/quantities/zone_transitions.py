# A ZoneInfo answers as a subclass does, which takes the library's general way, around each change of the clocks.
from datetime import datetime, timedelta, timezone
from zoneinfo import ZoneInfo


class General(ZoneInfo):
    pass


def facts(moment):
    return moment.isoformat(), moment.fold, moment.utcoffset(), moment.dst(), moment.tzname()


CHANGES = [
    ("America/New_York", datetime(2020, 3, 8, 7)),
    ("America/New_York", datetime(2020, 11, 1, 6)),
    ("America/New_York", datetime(1883, 11, 18, 17)),
    ("America/New_York", datetime(1918, 10, 27, 6)),
    ("America/New_York", datetime(2037, 11, 1, 6)),
    ("Europe/Dublin", datetime(2021, 10, 31, 1)),
    ("UTC", datetime(2000, 1, 1)),
]
for key, change in CHANGES:
    plain, general = ZoneInfo(key), General(key)
    for hours in -5, -4, 0, 1:
        for microseconds in -1, 0:
            moment = change + timedelta(hours=hours, microseconds=microseconds)
            universal = moment.replace(tzinfo=timezone.utc)
            assert facts(universal.astimezone(plain)) == facts(universal.astimezone(general))
            for fold in 0, 1:
                local = moment.replace(fold=fold)
                assert facts(local.replace(tzinfo=plain)) == facts(local.replace(tzinfo=general))

york = ZoneInfo("America/New_York")
for hour in 5, 6, 7:
    local = datetime(2020, 11, 1, hour, tzinfo=timezone.utc).astimezone(york)
    print(local, local.fold, local.tzname())
# expect: 2020-11-01 01:00:00-04:00 0 EDT
# expect: 2020-11-01 01:00:00-05:00 1 EST
# expect: 2020-11-01 02:00:00-05:00 0 EST
print(york.utcoffset(None))  # expect: None
print(repr(york))  # expect: zoneinfo.ZoneInfo(key='America/New_York')
print(repr(type("Zone", (type(york),), {})("UTC")))  # expect: Zone(key='UTC')
