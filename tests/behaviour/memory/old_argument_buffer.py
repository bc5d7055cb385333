# Native code keeps many arguments in the heap, where the instance later takes the place of its class.
import functools


def cause_collections():
    for _ in range(20):
        bytes(100_000)


class Wide:
    def __new__(cls, *_):
        cause_collections()
        return super().__new__(cls)

    def __init__(self, *values):
        cause_collections()
        self.count = len(values)


print({functools.partial(Wide, *range(40))().count for _ in range(5)})  # expect: {40}
