# Struct sequences can be copied with changes, and refuse names that are not their fields.
import copy
import os
import time

epoch = time.gmtime(0)
changed = copy.replace(epoch, tm_year=1, tm_zone="x")
print(tuple(changed), changed.tm_zone, changed.tm_gmtoff)  # expect: (1, 1, 1, 0, 0, 0, 3, 1, 0) x 0
for action in [
    lambda: copy.replace(epoch, tm_year=1, a=1, b=2),
    lambda: epoch.__replace__(1),
    lambda: copy.replace(os.stat_result(range(10)), st_mode=1),
    lambda: time.struct_time(epoch, {"tm_year": 1}),
]:
    try:
        action()
    except TypeError as error:
        print(error)
# expect: Got unexpected field name(s): ['a', 'b']
# expect: __replace__() takes no positional arguments
# expect: __replace__() is not supported for os.stat_result because it has unnamed field(s)
# expect: time.struct_time() got duplicate or unexpected field name(s)
