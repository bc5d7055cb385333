# A generator that has one owner is closed at once, however long the program runs.
depth = 0


def scope():
    global depth
    depth += 1
    try:
        yield 1
        yield 2
    finally:
        depth -= 1


def first():
    for x in scope():
        if x:
            return x


for i in range(3000):
    first()
    assert depth == 0
    assert any(x for x in scope())
    assert depth == 0
print("ok")

# expect: ok
