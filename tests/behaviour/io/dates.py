# Timestamps, struct_time and text convert into each other, far from the present too.
import locale
import time

moment = time.gmtime(951827696.9)
print(tuple(moment))  # expect: (2000, 2, 29, 12, 34, 56, 1, 60, 0)
print(time.strftime("%a %d %B %Y, %-I:%M %p é %j%%", moment))  # expect: Tue 29 February 2000, 12:34 PM é 060%
print(time.asctime(time.gmtime(-1)))  # expect: Wed Dec 31 23:59:59 1969
print(time.mktime((1999, 14, 29, 12, 34, 56, 0, 0, 0)))  # expect: 951827696.0
print(time.strptime("2000-02-29", "%Y-%m-%d").tm_yday)  # expect: 60
print(time.gmtime(2**40)[:3], time.gmtime(-(2**35))[:3])  # expect: (36812, 2, 20) (881, 3, 7)
for seconds in range(-(10**11), 10**11, 10**10 + 12345):
    assert time.mktime(time.localtime(seconds)) == seconds
print(locale.setlocale(locale.LC_ALL, "C"), locale.localeconv()["decimal_point"])  # expect: C .

attempts = [
    lambda: time.strftime("", (2000, 13, 1, 0, 0, 0, 0, 1, 0)),  # expect: month out of range
    lambda: time.gmtime(1e100),  # expect: timestamp out of range for platform time_t
    lambda: time.mktime([]),  # expect: Tuple or struct_time argument required
    lambda: time.sleep(-1),  # expect: sleep length must be non-negative
    lambda: time.sleep("1"),  # expect: must be real number, not str
]
for attempt in attempts:
    try:
        attempt()
    except Exception as error:
        print(error)
