# Deques, with and without a limit.
from collections import deque


def show_error(action):
    try:
        action()
    except Exception as error:
        print(f"{type(error).__name__}: {error}")


queue = deque("abc")
queue.extendleft("xy")
queue.rotate(2)
queue.insert(1, 0)
del queue[-2]
print(queue, queue[0], queue.index("a"), "y" in queue, list(reversed(queue)))
# expect: deque(['b', 0, 'c', 'y', 'a']) b 4 True ['a', 'y', 'c', 0, 'b']
window = deque(range(100), maxlen=3)
window.appendleft(1)
print(window, window * 5, window + window, window < deque([2]), window.copy().maxlen)
# expect: deque([1, 97, 98], maxlen=3) deque([1, 97, 98], maxlen=3) deque([1, 97, 98], maxlen=3) True 3
long = deque(range(1000))
print(sum(long.popleft() - long.pop() for _ in range(499)), long)  # expect: -249999 deque([499, 500])
show_error(lambda: deque().pop())  # expect: IndexError: pop from an empty deque
show_error(lambda: window.insert(0, 0))  # expect: IndexError: deque already at its maximum size
show_error(lambda: window.remove(5))  # expect: ValueError: deque.remove(x): x not in deque
show_error(lambda: window[1:])  # expect: TypeError: sequence index must be integer, not 'slice'
show_error(lambda: [queue.append(item) for item in queue])  # expect: RuntimeError: deque mutated during iteration
