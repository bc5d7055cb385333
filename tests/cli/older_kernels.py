"""Kernels that lack things, played by a seccomp filter. A filter holds for one thread, and for all that this starts."""

import ctypes
import errno
import fcntl
import os
import platform
import select
import struct
import unittest
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

UNSHARE, SECCOMP, MADVISE = {"x86_64": (272, 317, 28), "aarch64": (97, 277, 233)}[platform.machine()]
PIDFD_SEND_SIGNAL, PIDFD_OPEN, CLOSE_RANGE, LANDLOCK_CREATE_RULESET = 424, 434, 436, 444
MADV_DONTFORK, MADV_WIPEONFORK = 10, 18
LANDLOCK_ASK_VERSION = 1

# As in linux/filter.h and linux/seccomp.h.
LOAD, JUMP_IF_EQUAL, ANSWER = 0x20, 0x15, 0x06
FAIL, NOTIFY, ALLOW = 0x0005_0000, 0x7FC0_0000, 0x7FFF_0000
NUMBER, THIRD_ARGUMENT = 0, 32
NEW_LISTENER = 8
RECEIVE_NOTICE, NOTICE_SIZE, SEND_RESPONSE = 0xC050_2100, 80, 0xC018_2101


def filter_call(number: int, action: int, third_argument: int | None = None) -> int:
    """The listener, if the action is to notify."""
    steps = [(LOAD, 0, 0, NUMBER), (JUMP_IF_EQUAL, 0, 1 if third_argument is None else 3, number)]
    if third_argument is not None:
        steps += [(LOAD, 0, 0, THIRD_ARGUMENT), (JUMP_IF_EQUAL, 0, 1, third_argument)]
    steps += [(ANSWER, 0, 0, action), (ANSWER, 0, 0, ALLOW)]
    program = ctypes.create_string_buffer(b"".join(struct.pack("HBBI", *step) for step in steps))
    header = ctypes.create_string_buffer(struct.pack("HP", len(steps), ctypes.addressof(program)))
    library = ctypes.CDLL(None, use_errno=True)
    no_new_privileges, set_filter = 38, 1
    library.prctl(*map(ctypes.c_ulong, (no_new_privileges, 1, 0, 0, 0)))
    flags = NEW_LISTENER if action == NOTIFY else 0
    result: int = library.syscall(*map(ctypes.c_ulong, (SECCOMP, set_filter, flags, ctypes.addressof(header))))
    if result < 0:
        raise OSError(ctypes.get_errno(), "seccomp failed")
    return result


def refuse_calls(*numbers: int, error: int = errno.EPERM) -> None:
    """Make these system calls fail, as a container's filter does."""
    for number in numbers:
        filter_call(number, FAIL | error)


class BareKernel(unittest.TestCase):
    """Each test runs without Landlock, pidfds, close_range and MADV_WIPEONFORK, as on RHEL 8 or gVisor."""

    def run(self, result: unittest.TestResult | None = None) -> unittest.TestResult | None:
        with ThreadPoolExecutor(1) as thread:
            lacks = (LANDLOCK_CREATE_RULESET, PIDFD_OPEN, PIDFD_SEND_SIGNAL, CLOSE_RANGE)
            thread.submit(refuse_calls, *lacks, error=errno.ENOSYS).result()
            thread.submit(filter_call, MADVISE, FAIL | errno.EINVAL, MADV_WIPEONFORK).result()
            return thread.submit(super().run, result).result()


class FirstLandlock(unittest.TestCase):
    """Each test is told that Landlock has the version 1, as on Ubuntu 22.04. Its rules then work as they do there."""

    def run(self, result: unittest.TestResult | None = None) -> unittest.TestResult | None:
        with ThreadPoolExecutor(1) as thread:
            listener = thread.submit(filter_call, LANDLOCK_CREATE_RULESET, NOTIFY, LANDLOCK_ASK_VERSION).result()
            outcome = thread.submit(super().run, result)
            while not outcome.done():
                if select.select([listener], [], [], 0.01)[0]:
                    with suppress(FileNotFoundError):  # whoever asked has been killed
                        notice = fcntl.ioctl(listener, RECEIVE_NOTICE, bytes(NOTICE_SIZE))
                        fcntl.ioctl(listener, SEND_RESPONSE, notice[:8] + struct.pack("qiI", 1, 0, 0))
            os.close(listener)
            return outcome.result()
