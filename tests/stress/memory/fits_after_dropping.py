# expect: ok
def replace():
    first = [0] * 25_000_000
    del first
    return len(b"x" * 200_000_000)
def shrink():
    first = [0] * 25_000_000
    while len(first) > 100:
        del first[-100_000:]
    return len([0] * 25_000_000)
replace()
shrink()
