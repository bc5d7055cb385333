# A timer's handler interrupts loops, waits and long native work.
import os
import re
import select
import signal
import threading
import time


def late(number, frame):
    raise TimeoutError(signal.Signals(number).name)


def spin():
    while True:
        pass


def interrupt(work, timer=signal.ITIMER_REAL):
    try:
        signal.setitimer(timer, 0.01)
        work()
    except TimeoutError as error:
        return str(error)


for number in signal.SIGALRM, signal.SIGVTALRM, signal.SIGPROF:
    signal.signal(number, late)

print(interrupt(spin), interrupt(spin, signal.ITIMER_VIRTUAL), interrupt(spin, signal.ITIMER_PROF))
# expect: SIGALRM SIGVTALRM SIGPROF

held = threading.Lock()
held.acquire()
reader, writer = os.pipe()
waiter = threading.Thread(target=held.acquire)
waiter.start()
pattern = re.compile("(a*)*(a|aa)+$")
exponent = 3**3000
works = [
    lambda: time.sleep(60),
    held.acquire,
    waiter.join,
    signal.pause,
    lambda: os.read(reader, 1),
    lambda: select.select([reader], [], []),
    lambda: pattern.match("a" * 99 + "b"),
    lambda: pow(3, exponent, 7**30000),
]
print({interrupt(work) for work in works})  # expect: {'SIGALRM'}
held.release()

# A sleep goes on after a handler that returns.
rings = []
signal.signal(signal.SIGALRM, lambda *_: rings.append(threading.current_thread().name))
signal.setitimer(signal.ITIMER_REAL, 0.01, 0.01)
start = time.monotonic()
time.sleep(0.05)
print(signal.setitimer(signal.ITIMER_REAL, 0)[1], time.monotonic() - start >= 0.05, rings[0])
# expect: 0.01 True MainThread

print(signal.alarm(1000), signal.alarm(0) > 900, signal.getitimer(signal.ITIMER_REAL))  # expect: 0 True (0.0, 0.0)
