# expect: ok
# Each has used much of its stack's headroom before it waits.
import threading
event = threading.Event()
def work():
    (7**30_000) ** 2
    event.wait()
for number in range(5000):
    threading.Thread(target=work).start()
event.set()
