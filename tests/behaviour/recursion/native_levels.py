# Recursion inside built-in operations does not count toward the recursion limit, and has a far larger bound.
import json
import pickle
import sys


def nest(depth):
    nested = []
    for _ in range(depth):
        nested = [nested]
    return nested


deep = nest(1500)
print(len(repr(deep)), deep == nest(1500), json.loads(json.dumps(deep)) == pickle.loads(pickle.dumps(deep)))
# expect: 3002 True True


class Chain:
    def __init__(self, rest):
        self.rest = rest

    def __repr__(self):
        return repr([self.rest])


chain = None
for _ in range(sys.getrecursionlimit() - 10):
    chain = Chain(chain)
print(len(repr(chain)))  # expect: 1984

first, second = [], []
first.append(first)
second.append(second)
try:
    print(first == second)
except RecursionError as error:
    print(str(error).endswith(" in comparison"))  # expect: True
