"""Every waiting thread gets an item, also when several are put at once."""

import _thread
from _queue import Empty, SimpleQueue

work, done = SimpleQueue(), SimpleQueue()
for _ in range(3):
    _thread.start_new_thread(lambda: done.put(work.get() * 2), ())
try:
    done.get(timeout=0.01)
except Empty:
    print("empty")  # expect: empty
for number in range(3):
    work.put(number)
print(sorted(done.get() for _ in range(3)), work.qsize())  # expect: [0, 2, 4] 0
