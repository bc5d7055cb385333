"""While one thread is blocked in a finalizer, the others still run theirs."""

import _thread

entered, resumed, finished = locks = [_thread.allocate_lock() for _ in range(3)]
for lock in locks:
    lock.acquire()


class Blocking:
    def __del__(self):
        entered.release()
        resumed.acquire()


class Noisy:
    def __del__(self):
        print("finalized")


def drop(kind):
    victim = kind()
    del victim


def work():
    drop(Blocking)
    finished.release()


_thread.start_new_thread(work, ())
entered.acquire()
drop(Noisy)  # expect: finalized
print("still blocked")  # expect: still blocked
resumed.release()
finished.acquire()
