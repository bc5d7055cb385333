# fathom-only: another Python is killed by the signal, and has no exit code of its own
# ending: exit 142
import signal

print("before")  # expect: before
signal.setitimer(signal.ITIMER_REAL, 0.01)
try:
    signal.pause()
finally:
    print("after")
