# marshal keeps plain values, and what they share.
import marshal


def attempt(action):
    try:
        print(action())
    except Exception as error:
        print(type(error).__name__, error)


shared = [1.5, 2j]
print(marshal.loads(marshal.dumps({"é": (shared, -(2**70), b"x", None), 1: frozenset([True])})))
# expect: {'é': ([1.5, 2j], -1180591620717411303424, b'x', None), 1: frozenset({True})}
first, second = marshal.loads(marshal.dumps([shared, shared]))
print(first is second, marshal.loads(b"\xda\x02hi"))  # expect: True hi
attempt(lambda: marshal.dumps(object()))  # expect: ValueError unmarshallable object
attempt(lambda: marshal.loads(b"i\x01"))  # expect: EOFError marshal data too short
