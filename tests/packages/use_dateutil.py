"""dateutil parses dates, repeats them, and reads time zones from a package's data."""

from dateutil import easter, parser, relativedelta, rrule, tz

start = parser.parse("Thu, 25 Sep 2003 10:49:41 -0300")
print(start, parser.isoparse("2020-W10-3T12:30:15.25Z"), parser.parse("on 3rd of May 2001 at 5pm", fuzzy=True))
print(start + relativedelta.relativedelta(months=5, weekday=relativedelta.FR(-1)), easter.easter(2030))
print(list(rrule.rrule(rrule.MONTHLY, start, count=3, byweekday=rrule.FR, bymonthday=13)))
print(rrule.rrulestr("FREQ=HOURLY;INTERVAL=7;COUNT=20000", dtstart=start)[-1])
print(start.astimezone(tz.gettz("Europe/London")), start.astimezone(tz.tzstr("EST5EDT")))
try:
    parser.parse("2003-13-45")
except parser.ParserError as error:
    print(error)
