"""The calls under a `print` that flushes go four levels deep. They meet the limit before anything in the `try` can."""


def connect(attempt: int) -> None:
    try:
        raise TimeoutError
    except Exception:
        print("retry", attempt, flush=True)
        connect(attempt + 1)


connect(0)
