"""What the server and its children ask of the kernel and the C library, and Python has no function for."""

import ctypes
import signal

PR_SET_PDEATHSIG = 1
PR_SET_SECCOMP = 22
SECCOMP_MODE_FILTER = 2
INSTRUCTION_SIZE = 8
THREAD_STACK_SIZE = 32 << 20

library = ctypes.CDLL(None, use_errno=True)


class FilterProgram(ctypes.Structure):
    _fields_ = (("length", ctypes.c_ushort), ("instructions", ctypes.c_char_p))


def control_process(*arguments: int) -> None:
    if library.prctl(*map(ctypes.c_ulong, (*arguments, 0, 0, 0))) != 0:
        raise OSError(ctypes.get_errno(), "prctl failed")


def die_with_parent() -> None:
    control_process(PR_SET_PDEATHSIG, signal.SIGKILL)


def install_filter(instructions: bytes) -> None:
    program = FilterProgram(len(instructions) // INSTRUCTION_SIZE, instructions)
    control_process(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, ctypes.addressof(program))


def set_stack_size_of_threads() -> None:
    """Each would otherwise reserve as much as the main thread may use."""
    attributes = (ctypes.c_uint64 * 16)()  # more than a pthread_attr_t takes
    library.pthread_attr_init(attributes)
    library.pthread_attr_setstacksize(attributes, ctypes.c_size_t(THREAD_STACK_SIZE))
    library.pthread_setattr_default_np(attributes)
