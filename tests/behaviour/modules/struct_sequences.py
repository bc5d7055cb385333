# Native named tuples have fields beyond their items.
import copy
import gc
import time


def attempt(action):
    try:
        print(action())
    except Exception as error:
        print(type(error).__name__, error)


moment = time.struct_time(range(9), {"tm_zone": "".join(["U", "TC"])})
gc.collect()
print(len(moment), moment.tm_mday, moment.tm_zone, moment.tm_gmtoff, copy.copy(moment).tm_zone)
# expect: 9 2 UTC None UTC
print(time.struct_time.n_fields, time.struct_time.__match_args__[:2], repr(moment)[:37])
# expect: 11 ('tm_year', 'tm_mon') time.struct_time(tm_year=0, tm_mon=1,
attempt(lambda: time.struct_time([1]))
# expect: TypeError time.struct_time() takes an at least 9-sequence (1-sequence given)
attempt(lambda: setattr(moment, "tm_year", 1))  # expect: AttributeError readonly attribute
