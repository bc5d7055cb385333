"""datetime: recurring meetings across time zones, free slots, and a log of timestamps."""
import calendar
from collections import Counter
from datetime import date, datetime, time, timedelta, timezone

OFFICES = [timezone(timedelta(hours=hours)) for hours in (-8, -5, 0, 1, 5.5, 9)]
HOLIDAYS = {date(year, month, day) for year in range(2020, 2040) for month, day in ((1, 1), (5, 1), (12, 25))}


def add_months(day, months):
    year, month = divmod(day.year * 12 + day.month - 1 + months, 12)
    return day.replace(year=year, month=month + 1, day=min(day.day, calendar.monthrange(year, month + 1)[1]))


def add_working_days(day, count):
    while count:
        day += timedelta(days=1)
        if day.weekday() < 5 and day not in HOLIDAYS:
            count -= 1
    return day


def meetings(person):
    day = date(2024, 1, 1) + timedelta(days=person)
    for turn in range(250):
        day = add_working_days(day, 1 + (person + turn) % 4)
        start = datetime.combine(day, time(8 + turn % 9, turn % 4 * 15), OFFICES[person % len(OFFICES)])
        yield start.astimezone(timezone.utc), timedelta(minutes=30 + turn % 3 * 30)


def busy_time(events):
    total, until = timedelta(), None
    for start, length in sorted(events):
        end = start + length
        if until is None or start > until:
            total, until = total + length, end
        elif end > until:
            total, until = total + (end - until), end
    return total


events = [event for person in range(100) for event in meetings(person)]
print(busy_time(events))
log = [start.isoformat() for start, _ in events]
print(Counter(datetime.fromisoformat(line).isocalendar().week for line in log).most_common(3))
stamps = [start.strftime("%d/%m/%Y %H:%M") for start, _ in events]
print(max(datetime.strptime(stamp, "%d/%m/%Y %H:%M") for stamp in stamps[:8000]))
print(sum((add_months(start.date(), 14) - date(2024, 1, 31)).days for start, _ in events))
print(sum(start.timestamp() + length.total_seconds() for start, length in events))
