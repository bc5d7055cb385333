# partial() leaves gaps for later arguments, batched() groups items, and a heap may have its largest on top.
import copy
import heapq
from functools import Placeholder, partial, reduce
from itertools import batched, count


def attempt(action):
    try:
        return action()
    except Exception as error:
        return f"{type(error).__name__}: {error}"


def gather(*arguments):
    return arguments


gaps = partial(gather, Placeholder, 2, Placeholder, 4)
print(gaps(1, 3, 5))  # expect: (1, 2, 3, 4, 5)
print(partial(gaps, 1).args)  # expect: (1, 2, Placeholder, 4)
print(partial(gaps, Placeholder, 3, 5)(1))  # expect: (1, 2, 3, 4, 5)
print(attempt(lambda: gaps(1)))
# expect: TypeError: missing positional arguments in 'partial' call; expected at least 2, got 1
print(attempt(lambda: partial(gather, Placeholder)))  # expect: TypeError: trailing Placeholders are not allowed
print(copy.deepcopy(gaps)(0, 0))  # expect: (0, 2, 0, 4)
print(reduce(max, [], initial=7))  # expect: 7

print(list(batched("abcde", 2)))  # expect: [('a', 'b'), ('c', 'd'), ('e',)]
print(attempt(lambda: list(batched("abc", 2, strict=True))))  # expect: ValueError: batched(): incomplete batch
print(attempt(lambda: copy.copy(count())))  # expect: TypeError: cannot pickle 'itertools.count' object

heap = [1, 5, 3]
heapq.heapify_max(heap)
heapq.heappush_max(heap, 4)
print(heapq.heappushpop_max(heap, 2), heapq.heappop_max(heap), heap)  # expect: 5 4 [3, 2, 1]
