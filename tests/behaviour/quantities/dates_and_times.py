"""Dates, times and their differences: arithmetic, text, zones and errors."""

from _datetime import UTC, date, datetime, time, timedelta, timezone

leap = date(2024, 2, 29)
print(leap + timedelta(366), leap.weekday(), leap.toordinal())  # expect: 2025-03-01 3 738945
print(date(2021, 1, 3).isocalendar())  # expect: datetime.IsoCalendarDate(year=2020, week=53, weekday=7)
print(timedelta(hours=-1.5), repr(timedelta(microseconds=2.5)))  # expect: -1 day, 22:30:00 datetime.timedelta(microseconds=2)
print(timedelta.max // timedelta.resolution, timedelta(1) / 7)  # expect: 86399999999999999999 3:25:42.857143

moment = datetime.fromisoformat("2020-W01-3T23:30:05.25-03:30")
print(moment.astimezone(UTC), moment.timestamp())  # expect: 2020-01-02 03:00:05.250000+00:00 1577934005.25
print(moment.strftime("%d %b %f %z %Z"))  # expect: 01 Jan 250000 -0330 UTC-03:30
print(len({moment, moment.astimezone(timezone.max)}), moment == moment.replace(tzinfo=None))  # expect: 1 False
rebuild, state = time(1, 2, fold=1).__reduce_ex__(4)
print(repr(rebuild(*state)))  # expect: datetime.time(1, 2, fold=1)

for attempt in (
    lambda: leap.replace(year=2023),
    lambda: date.max + timedelta(1),
    lambda: moment < leap,
    lambda: moment - datetime.min,
    lambda: time.fromisoformat("12:3"),
):
    try:
        attempt()
    except (ValueError, OverflowError, TypeError) as error:
        print(error)
# expect: day 29 must be in range 1..28 for month 2 in year 2023
# expect: date value out of range
# expect: '<' not supported between instances of 'datetime.datetime' and 'datetime.date'
# expect: can't subtract offset-naive and offset-aware datetimes
# expect: Invalid isoformat string: '12:3'
