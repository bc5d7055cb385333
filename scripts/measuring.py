"""The cost of one whole process, for the benchmark scripts."""

import os
import subprocess
from dataclasses import dataclass


@dataclass
class Run:
    seconds: float
    peak_mebibytes: float
    output: bytes | None  # None if the program failed


def measure(command: list[str]) -> Run:
    with subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE) as process:
        assert process.stdout is not None
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
    return Run(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024, output if status == 0 else None)
