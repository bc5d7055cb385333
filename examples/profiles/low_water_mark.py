"""CPython 3.9 raises again only after the depth has fallen 50 below the limit. Here it falls 10."""


def bottomless() -> None:
    bottomless()


def probe_twice(frames_to_go: int) -> None:
    if frames_to_go:
        return probe_twice(frames_to_go - 1)
    for attempt in ("first", "second"):
        try:
            bottomless()
        except RecursionError:
            print(attempt, "caught", flush=True)


probe_twice(988)
