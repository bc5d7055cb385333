"""A generator that any() alone has is closed at once, even inside another generator."""

closed = 0


def closing():
    global closed
    try:
        yield 1
    finally:
        closed += 1


def outer():
    for turn in range(1, 20001):
        any(closing())
        yield closed != turn


print(sum(outer()))
# expect: 0
