# Heaps have their items where CPython has them.
import heapq


def show_error(action):
    try:
        action()
    except Exception as error:
        print(f"{type(error).__name__}: {error}")


heap = [5, 3, 8, 1, 9, 2, 7, 1.0]
heapq.heapify(heap)
heapq.heappush(heap, 0)
print(heap)  # expect: [0, 1.0, 2, 1, 9, 8, 7, 5, 3]
print(heapq.heappop(heap), heapq.heapreplace(heap, 6), heapq.heappushpop(heap, 4), heap)
# expect: 0 1.0 1 [2, 3, 4, 5, 9, 8, 7, 6]
print(heapq.nsmallest(2, [(2, "a"), (1, "c"), (1, "b")]), list(heapq.merge([3, 1], [2], reverse=True)))
# expect: [(1, 'b'), (1, 'c')] [3, 2, 1]


class Clearing:
    def __gt__(self, other):
        heap.clear()

    __lt__ = __gt__


show_error(lambda: heapq.heappush(heap, Clearing()))  # expect: RuntimeError: list changed size during iteration
show_error(lambda: heapq.heappop(heap))  # expect: IndexError: index out of range
show_error(lambda: heapq.heappush((), 1))  # expect: TypeError: heappush() argument 1 must be list, not tuple
