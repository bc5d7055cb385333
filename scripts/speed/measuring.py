"""The cost of one whole process, for the benchmark scripts."""

import os
import subprocess
import tempfile
from dataclasses import dataclass


@dataclass
class Run:
    seconds: float
    peak_mebibytes: float
    output: bytes | None  # None if the program failed


def measure(command: list[str]) -> Run:
    # Linux starts a child's peak memory at its parent's size, so the parent is GNU time, which is small.
    with tempfile.NamedTemporaryFile("r") as report:
        timed = ["time", "--quiet", "--format=%M", f"--output={report.name}", *command]
        with subprocess.Popen(timed, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE) as process:
            assert process.stdout is not None
            output = process.stdout.read()
            _, status, usage = os.wait4(process.pid, 0)
            process.returncode = os.waitstatus_to_exitcode(status)
        peak_kibibytes = int(report.read())
    return Run(usage.ru_utime + usage.ru_stime, peak_kibibytes / 1024, output if status == 0 else None)
