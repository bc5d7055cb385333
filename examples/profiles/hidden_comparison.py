"""`raise TimeoutError` makes a hidden call inside the `try`. But the comparison in `note` goes one level deeper, so it
meets the limit first, outside the `try`, and CPython 3.9 only raises. Empty the body of `note`, and it aborts."""


def note(attempt: int) -> bool:
    return attempt > 3


def connect(attempt: int) -> None:
    try:
        raise TimeoutError
    except Exception:
        note(attempt)
        connect(attempt + 1)


connect(0)
