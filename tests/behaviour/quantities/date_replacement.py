# Dates and times are replaced through their class, parsed, and refused with the value that was wrong.
import copy
from datetime import UTC, date, datetime, time


def attempt(action):
    try:
        return action()
    except Exception as error:
        return f"{type(error).__name__}: {error}"


class Day(date):
    def __new__(cls, *fields):
        made = super().__new__(cls, *fields)
        made.fields = fields
        return made


print(copy.replace(Day(2020, 1, 2), day=3).fields)  # expect: (2020, 1, 3)
print(date.strptime("2020-02-29", "%Y-%m-%d"), time.strptime("7:05", "%H:%M"))  # expect: 2020-02-29 07:05:00
print(datetime.fromisoformat("2020-12-31T24:00"))  # expect: 2021-01-01 00:00:00
print(attempt(lambda: time.fromisoformat("24:01")))
# expect: ValueError: minute, second, and microsecond must be 0 when hour is 24
print(attempt(lambda: time.fromisoformat("12:00+01:60")))  # expect: ValueError: minute must be in 0..59, not 60
print(attempt(lambda: date(2021, 2, 29)))  # expect: ValueError: day 29 must be in range 1..28 for month 2 in year 2021
print(datetime(987, 6, 5, tzinfo=UTC).strftime("%Y %F %C %:z"))  # expect: 0987 0987-06-05 09 +00:00
print(datetime(2020, 1, 1) == date(2020, 1, 1))  # expect: False
