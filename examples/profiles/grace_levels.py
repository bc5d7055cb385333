"""A handler at the limit needs 60 frames. CPython 3.9 lends it 50, and aborts. Later versions unwind until it fits."""

attempts = 0


def clean_up(items: int) -> None:
    if items:
        clean_up(items - 1)


def explore() -> None:
    global attempts
    try:
        explore()
    except RecursionError:
        attempts += 1
        clean_up(60)


explore()
print("attempts:", attempts)
