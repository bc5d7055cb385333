import _thread
import os
import signal
import socket

signal.signal(signal.SIGUSR1, lambda number, frame: print("got", number, frame.f_code.co_name))
os.kill(os.getpid(), signal.SIGUSR1)  # expect: got 10 <module>

signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGUSR1])
signal.raise_signal(signal.SIGUSR1)
print(signal.sigpending())  # expect: {<Signals.SIGUSR1: 10>}
print(signal.sigwait([signal.SIGUSR1]), signal.sigtimedwait([signal.SIGUSR1], 0))  # expect: 10 None

signal.signal(signal.SIGUSR1, lambda *_: None)
first, second = socket.socketpair()
first.setblocking(False)
signal.set_wakeup_fd(first.fileno())
signal.raise_signal(signal.SIGUSR1)
signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGUSR1])
print(second.recv(9))  # expect: b'\n'
signal.set_wakeup_fd(-1)

signal.signal(signal.SIGINT, signal.default_int_handler)
try:
    _thread.interrupt_main()
    while True:
        pass
except KeyboardInterrupt:
    print("interrupted")  # expect: interrupted

signal.raise_signal(signal.SIGCHLD)
print(signal.strsignal(signal.SIGALRM))  # expect: Alarm clock
