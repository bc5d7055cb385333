"""What the tests of the Python package share. They test whichever `fathom` package Python finds."""

import os
import subprocess
import sys
import tempfile
import textwrap
import time
import unittest
from collections.abc import Callable
from pathlib import Path
from typing import Any

import fathom

ROOT = Path(__file__).resolve().parents[2]
TIMEOUT = 60
ENDLESS = "while True: pass"


def wait_until(condition: Callable[[], object]) -> None:
    deadline = time.monotonic() + TIMEOUT
    while not condition():
        if time.monotonic() > deadline:
            raise TimeoutError
        time.sleep(0.005)


def state_and_parent(process: int) -> list[str]:
    try:
        return Path(f"/proc/{process}/stat").read_text().rpartition(")")[2].split()[:2]
    except OSError:
        return []


def is_alive(process: int) -> bool:
    return state_and_parent(process)[:1] not in ([], ["Z"], ["X"])


def children_of(*parents: int) -> list[int]:
    wanted = [[str(parent)] for parent in parents]
    processes = (int(name) for name in os.listdir("/proc") if name.isdigit())
    return [process for process in processes if state_and_parent(process)[1:] in wanted and is_alive(process)]


def family_of(process: int) -> list[int]:
    """The process, and all its descendants."""
    return [process, *(member for child in children_of(process) for member in family_of(child))]


def server_of(pool: fathom.Pool | fathom.AsyncPool) -> int:
    return pool._dispatcher.launcher.server()._process.pid


def job_processes(pool: fathom.Pool | fathom.AsyncPool) -> list[int]:
    """Those of tests and of sessions, waiting ones included."""
    return children_of(*children_of(server_of(pool)))


def is_busy(pool: fathom.Pool | fathom.AsyncPool) -> bool:
    return any(state_and_parent(process)[:1] == ["R"] for process in job_processes(pool))


class PackageTest(unittest.TestCase):
    def make_pool(self, workers: int = 2, **options: Any) -> fathom.Pool:
        pool = fathom.Pool(workers, **options)
        self.addCleanup(pool.close)
        return pool

    def make_folder(self) -> Path:
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        return Path(scratch.name).resolve()

    def start_python(self, program: str) -> "subprocess.Popen[str]":
        command = [sys.executable, "-W", "error::ResourceWarning", "-c", textwrap.dedent(program)]
        process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
        self.addCleanup(process.__exit__, None, None, None)
        self.addCleanup(process.kill)
        return process

    def output_of_python(self, program: str) -> str:
        return self.start_python(program).communicate(timeout=TIMEOUT)[0]


class SessionTest(PackageTest):
    """Its tests share one pool, and each has a session."""

    pool: fathom.Pool

    @classmethod
    def setUpClass(cls) -> None:
        cls.pool = fathom.Pool(1)
        cls.addClassCleanup(cls.pool.close)

    def setUp(self) -> None:
        self.session = self.make_session()

    def make_session(self, **options: Any) -> fathom.Session:
        session = self.pool.session(**options)
        self.addCleanup(session.close)
        return session

    def value_of(self, code: str, **options: Any) -> Any:
        result = self.session.run(textwrap.dedent(code), **options)
        self.assertEqual(result.status, "ok", result)
        return result.value

    def exception_of(self, code: str, **options: Any) -> str:
        result = self.session.run(code, **options)
        assert result.exception is not None, result
        return f"{result.exception.type}: {result.exception.message}"
