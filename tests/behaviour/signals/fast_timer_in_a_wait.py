# Waits of a microsecond take far longer than that, and must still add up to the limit.
# options: --time-limit 1
# ending: time_limit
import signal
import threading

signal.signal(signal.SIGALRM, signal.SIG_IGN)
signal.setitimer(signal.ITIMER_REAL, 1e-6, 1e-6)
threading.Event().wait(5)
