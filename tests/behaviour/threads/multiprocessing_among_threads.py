import multiprocessing
import threading
from multiprocessing.pool import ThreadPool

with ThreadPool(2) as pool:
    print(pool.map(abs, [-1, -2]))  # expect: [1, 2]

queue = multiprocessing.Queue(1)
threading.Thread(target=lambda: [queue.put(number) for number in range(3)]).start()
print([queue.get() for _ in range(3)], queue.empty())  # expect: [0, 1, 2] True

with multiprocessing.Lock() as is_held:
    print(is_held)  # expect: True
permits = multiprocessing.Semaphore(2)
print([permits.acquire(timeout=0) for _ in range(3)])  # expect: [True, True, False]

event = multiprocessing.Event()
threading.Thread(target=event.set).start()
print(event.wait())  # expect: True

first, second = multiprocessing.Pipe()
first.send({"a": 1})
print(second.poll(), second.recv())  # expect: True {'a': 1}
