"""A program cannot catch a limit. This one tries for five seconds.

scripts/run --time-limit 0.5 --report /dev/stdout examples/limits.py
"""

import time

print("What is printed before a limit is kept.")
deadline = time.monotonic() + 5
while time.monotonic() < deadline:
    try:
        sum(range(100_000))
    except BaseException:
        print("Nothing is ever caught here.")
print("No limit stopped this run. Try it with --time-limit 0.5.")
