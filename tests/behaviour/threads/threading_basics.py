# Threads take turns, and locks, events, queues and thread-local data work between them.
import queue
import threading

lock = threading.Lock()
local = threading.local()
local.name = "main"
results = queue.Queue()
start = threading.Event()
total = 0


def work(number):
    global total
    assert not hasattr(local, "name")
    local.name = number
    start.wait()
    for _ in range(50):
        with lock:
            total += 1
    results.put(local.name)


workers = [threading.Thread(target=work, args=(number,)) for number in range(3)]
for worker in workers:
    worker.start()
start.set()
print(sorted(results.get() for _ in workers))
for worker in workers:
    worker.join()
print(total, local.name, threading.active_count())

with lock:
    print(lock.acquire(timeout=0.01), lock.acquire(blocking=False))

# A thread that never blocks still lets the others run.
flag = []
threading.Timer(0.01, flag.append, [True]).start()
while not flag:
    pass
threading.Thread(target=lambda: print("joined at exit")).start()

# expect: [0, 1, 2]
# expect: 150 main 1
# expect: False False
# expect: joined at exit
