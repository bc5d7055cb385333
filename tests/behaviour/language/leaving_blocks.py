# Every way out of `try` and `with` runs the exit code once, and restores the exception being handled.
import sys

log = []


class Context:
    def __init__(self, name, swallows=False):
        self.name, self.swallows = name, swallows

    def __enter__(self):
        return self.name

    def __exit__(self, kind, error, traceback):
        log.append((self.name, kind))
        return self.swallows


def loop():
    for i in range(3):
        try:
            with Context("outer"), Context(i):
                if i == 0:
                    continue
                break
        finally:
            log.append("finally")


def returned_value_is_kept():
    x = 1
    try:
        return x
    finally:
        x = 2


def finally_overrides():
    for _ in range(1):
        try:
            raise ValueError
        finally:
            continue
    try:
        return "body"
    finally:
        return "finally"


def return_from_handler():
    try:
        raise KeyError("key")
    except ValueError:
        return None
    except KeyError as error:
        return error


loop()
assert log == [(0, None), ("outer", None), "finally", (1, None), ("outer", None), "finally"]
assert returned_value_is_kept() == 1
assert finally_overrides() == "finally"
assert return_from_handler().args == ("key",)
assert sys.exc_info() == (None, None, None)

log.clear()
with (
    Context("swallows", True) as name,
    Context("ab") as (a, b, c),
):
    log.append("not reached")
assert log == [("ab", ValueError), ("swallows", ValueError)]

try:
    try:
        pass
    except KeyError:
        log.append("not reached")
    else:
        raise KeyError
except KeyError:
    assert "not reached" not in log

try:
    try:
        raise ExceptionGroup("both", [ValueError(1), TypeError(2), OSError(3)])
    except* ValueError as group:
        print(repr(group))  # expect: ExceptionGroup('both', [ValueError(1)])
    except* TypeError:
        raise KeyError(4) from None
except ExceptionGroup as rest:
    print(repr(rest))  # expect: ExceptionGroup('', [KeyError(4), ExceptionGroup('both', [OSError(3)])])
