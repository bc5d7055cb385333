# The limit raises RecursionError every time, also for a handler that recurses again.
import sys

sys.setrecursionlimit(60)


def depth():
    try:
        return depth() + 1
    except RecursionError:
        return 1


def retry(attempts):
    try:
        retry(attempts)
    except RecursionError:
        attempts.append(None)
        if len(attempts) < 200:
            retry(attempts)


print(depth(), depth())
attempts = []
retry(attempts)
print(len(attempts) >= 200, depth())

# expect: 59 59
# expect: True 59
