#!/usr/bin/env python3
"""Run the programs in tests/stress, on a process stack of 256 KiB.

A `deep_` program recurses very deeply and must finish; its first line gives the ending and the last line that it
prints. A `wild_` program runs away; its first line gives the endings that are right. A `fits_` program needs
most of the memory limit. For the last two, the real peak must stay within the bound that docs/guarantees.md gives.
"""

import argparse
import json
import os
import resource
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

PROGRAMS = Path(__file__).resolve().parent / "stress"
MEBIBYTE = 1 << 20


@dataclass
class Outcome:
    ending: str
    last_line: str
    steps: int
    reported_seconds: float  # CPU time when the run ended
    cpu_seconds: float  # of the whole process
    wall_seconds: float
    peak_bytes: int


def header(source: str, name: str) -> str | None:
    prefix = f"# {name}: "
    return next((line.removeprefix(prefix) for line in source.splitlines() if line.startswith(prefix)), None)


def allowed_endings(source: str) -> list[str]:
    return (header(source, "expect") or "").split(" | ")


def memory_bound(limit: int) -> float:
    return 1.25 * limit + 32 * MEBIBYTE


def limit_stack() -> None:
    """For this process, and so for the programs that it starts."""
    resource.setrlimit(resource.RLIMIT_STACK, (256 << 10, resource.getrlimit(resource.RLIMIT_STACK)[1]))


def run(fathom: str, source: str, options: Sequence[str], interrupt_after: float | None = None) -> Outcome:
    with tempfile.TemporaryDirectory() as folder, open(Path(folder, "output"), "w+b") as output:
        program, report = Path(folder, "program.py"), Path(folder, "report.json")
        program.write_text(source)
        command = [fathom, *options, "--report", str(report), str(program)]
        started = time.monotonic()
        with subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=output, stderr=subprocess.DEVNULL) as process:
            if interrupt_after is not None:
                time.sleep(interrupt_after)
                os.kill(process.pid, signal.SIGINT)
            _, status, usage = os.wait4(process.pid, 0)
            process.returncode = os.waitstatus_to_exitcode(status)
        wall_seconds = time.monotonic() - started
        result = json.loads(report.read_text() or "{}") if report.exists() else {}
        ending = result.get("status", f"death with status {process.returncode}")
        if ending == "exception":
            ending += " " + result["exception"]["type"]
        output.seek(max(0, output.seek(0, os.SEEK_END) - 1000))
        last_line = (output.read().decode(errors="replace").splitlines() or [""])[-1]
    cpu_seconds = usage.ru_utime + usage.ru_stime
    steps, seconds = result.get("steps", 0), result.get("cpu_seconds", 0)
    return Outcome(ending, last_line, steps, seconds, cpu_seconds, wall_seconds, usage.ru_maxrss << 10)


def check(fathom: str, path: Path) -> str | None:
    source = path.read_text()
    allowed = allowed_endings(source)
    is_deep = path.name.startswith("deep_")
    # Only a program that may end at the time limit gets a short one, so a slow machine changes no ending.
    seconds = "0.3" if "time_limit" in allowed else "120"
    options = ["--time-limit", seconds, "--memory-limit", "1G" if is_deep else "256M", "--output-limit", "16M"]
    outcome = run(fathom, source, options)
    if not is_deep and outcome.peak_bytes > memory_bound(256 * MEBIBYTE):
        return f"{path.name}: a peak of {outcome.peak_bytes // MEBIBYTE} MiB"
    seen = f"{outcome.ending} {outcome.last_line}" if is_deep else outcome.ending
    return None if seen in allowed else f"{path.name}: {seen}, expected {' or '.join(allowed)}"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--fathom", type=os.path.abspath, default="build/fathom", help="the binary to test")
    fathom = parser.parse_args().fathom
    limit_stack()
    paths = sorted(PROGRAMS.rglob("*.py"))
    with ThreadPoolExecutor(min(os.cpu_count() or 1, 4)) as pool:
        faults = [fault for fault in pool.map(lambda path: check(fathom, path), paths) if fault]
    print(*faults, f"{len(paths) - len(faults)} of {len(paths)} stress programs end as they must", sep="\n")
    return 1 if faults or not paths else 0


if __name__ == "__main__":
    sys.exit(main())
