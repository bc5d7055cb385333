"""What the server and its children ask of the kernel and the C library, and Python has no function for."""

import signal
import struct
from importlib import import_module

PR_SET_PDEATHSIG = 1
PR_SET_SECCOMP = 22
SECCOMP_MODE_FILTER = 2
INSTRUCTION_SIZE = 8
THREAD_STACK_SIZE = 32 << 20

ctypes = import_module("ctypes")  # the type checker would find Fathom's own, which has far less
library = ctypes.CDLL(None, use_errno=True)


def control_process(*arguments: int) -> None:
    if library.prctl(*map(ctypes.c_ulong, (*arguments, 0, 0, 0))) != 0:
        raise OSError(ctypes.get_errno(), "prctl failed")


def die_with_parent() -> None:
    control_process(PR_SET_PDEATHSIG, signal.SIGKILL)


def install_filter(instructions: bytes) -> None:
    held = ctypes.create_string_buffer(instructions)
    program = ctypes.create_string_buffer(
        struct.pack("HP", len(instructions) // INSTRUCTION_SIZE, ctypes.addressof(held))
    )
    control_process(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, ctypes.addressof(program))


def set_stack_size_of_threads() -> None:
    """Each would otherwise reserve as much as the main thread may use."""
    attributes = (ctypes.c_uint64 * 16)()  # more than a pthread_attr_t takes
    library.pthread_attr_init(attributes)
    library.pthread_attr_setstacksize(attributes, ctypes.c_size_t(THREAD_STACK_SIZE))
    library.pthread_setattr_default_np(attributes)


def end_thread(identity: int) -> None:
    """It gets a SystemExit when it next runs Python."""
    ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(identity), ctypes.py_object(SystemExit))
