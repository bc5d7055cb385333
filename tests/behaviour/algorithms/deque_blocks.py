# Copying, turning and reversing a deque work wherever its items lie in their ring.
from collections import deque

for size in 1, 7, 8, 9:
    for shift in range(10):
        queue, items = deque(range(size)), list(range(size))
        for _ in range(shift):
            queue.append(queue.popleft())
            items.append(items.pop(0))
        assert list(queue.copy()) == items and list(queue + queue) == items * 2
        for count in 1, -1, 3, -3, size:
            queue.rotate(count)
            items = items[-count % size :] + items[: -count % size]
            assert list(queue) == items
        queue.reverse()
        queue.extend([20, 21, 22])
        assert list(queue) == items[::-1] + [20, 21, 22]
print(deque([1, 2, 3], 2), deque(iter([1, 2]), 0))  # expect: deque([2, 3], maxlen=2) deque([], maxlen=0)
