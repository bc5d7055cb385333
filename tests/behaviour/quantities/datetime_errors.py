from datetime import UTC, date, datetime, time, timedelta

naive, aware = datetime(2000, 1, 1), datetime(2000, 1, 1, tzinfo=UTC)
for mistake in (
    lambda: date(0, 1, 1),  # expect: ValueError('year must be in 1..9999, not 0')
    lambda: date(2003, 13, 1),  # expect: ValueError('month must be in 1..12, not 13')
    lambda: naive.replace(day=32),  # expect: ValueError('day 32 must be in range 1..31 for month 1 in year 2000')
    lambda: time(24),  # expect: ValueError('hour must be in 0..23, not 24')
    lambda: date.max + timedelta(1),  # expect: OverflowError('date value out of range')
    lambda: datetime.min - timedelta(1),  # expect: OverflowError('date value out of range')
    lambda: naive < aware,  # expect: TypeError("can't compare offset-naive and offset-aware datetimes")
    lambda: time() < aware.timetz(),  # expect: TypeError("can't compare offset-naive and offset-aware times")
    lambda: naive - aware,  # expect: TypeError("can't subtract offset-naive and offset-aware datetimes")
    lambda: naive < date.min,  # expect: TypeError("'<' not supported between instances of 'datetime.datetime' and 'datetime.date'")
):
    try:
        mistake()
    except Exception as error:
        print(repr(error))
