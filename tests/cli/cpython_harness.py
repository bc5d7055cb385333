"""What the tests of --python share."""

import ctypes
import errno
import os
import platform
import struct
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from batch_harness import BatchTest, Record

# The system's own comes first, since an ordinary user can surely run it.
PYTHON = "/usr/bin/python3" if os.path.exists("/usr/bin/python3") else sys.executable
UNSHARE = {"x86_64": 272, "aarch64": 97}[platform.machine()]
LANDLOCK_CREATE_RULESET = 444


def refuse_calls(*numbers: int) -> None:
    """Make these system calls fail in this process and its children, as a container's filter does."""
    load_number, jump_if_equal, answer = 0x20, 0x15, 0x06
    fail, allow = 0x0005_0000 | errno.EPERM, 0x7FFF_0000
    steps = [(load_number, 0, 0, 0)]
    for number in numbers:
        steps += [(jump_if_equal, 0, 1, number), (answer, 0, 0, fail)]
    steps.append((answer, 0, 0, allow))
    program = ctypes.create_string_buffer(b"".join(struct.pack("HBBI", *step) for step in steps))
    header = ctypes.create_string_buffer(struct.pack("HP", len(steps), ctypes.addressof(program)))
    no_new_privileges, set_seccomp, filter_mode = 38, 22, 2
    for arguments in ((no_new_privileges, 1, 0), (set_seccomp, filter_mode, ctypes.addressof(header))):
        if ctypes.CDLL(None).prctl(*map(ctypes.c_ulong, (*arguments, 0, 0))) != 0:
            raise OSError("prctl failed")


class CPythonTest(BatchTest):
    def routed(self, jobs: Iterable[Record], *options: str | Path) -> list[Record]:
        return self.batch(jobs, "--python", PYTHON, *options)

    def forced(self, code: str, **keys: Any) -> Record:
        (result,) = self.routed([{"code": code, "engine": "cpython", **keys}])
        return result

    def assert_has(self, result: Record, **expected: Any) -> None:
        self.assertEqual({key: result.get(key) for key in expected}, expected, result)
