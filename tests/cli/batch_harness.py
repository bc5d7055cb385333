"""What the tests of `fathom batch` and `fathom eval` share."""

import json
import subprocess
import time
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import IO, Any

from harness import FATHOM, TIMEOUT, FathomTest

Record = dict[str, Any]


def to_lines(records: Iterable[Record]) -> bytes:
    return "".join(json.dumps(record) + "\n" for record in records).encode()


def from_lines(lines: bytes) -> list[Record]:
    def refuse(word: str) -> None:
        raise ValueError(f"{word} is not JSON")

    return [json.loads(line, parse_constant=refuse) for line in lines.decode().splitlines()]


def wait_until(condition: Callable[[], object]) -> None:
    deadline = time.monotonic() + TIMEOUT
    while not condition():
        if time.monotonic() > deadline:
            raise TimeoutError
        time.sleep(0.005)


def process_facts(process: int) -> list[str]:
    """Its state, its parent and so on; nothing if it has gone."""
    try:
        return Path(f"/proc/{process}/stat").read_text().rpartition(")")[2].split()
    except OSError:
        return []


def children_of(parent: int) -> list[int]:
    processes = (int(entry.name) for entry in Path("/proc").iterdir() if entry.name.isdigit())
    return [process for process in processes if process_facts(process)[1:2] == [str(parent)]]


def has_ended(process: int) -> bool:
    return process_facts(process)[:1] in ([], ["Z"])


class Conversation:
    """A batch that stays open, with one worker."""

    def __init__(self, process: "subprocess.Popen[bytes]") -> None:
        assert process.stdin and process.stdout
        self.process = process
        self.jobs: IO[bytes] = process.stdin
        self.results: IO[bytes] = process.stdout

    def send(self, job: Record) -> None:
        self.jobs.write(to_lines([job]))
        self.jobs.flush()

    def receive(self) -> Record:
        return from_lines(self.results.readline())[0]

    def ask(self, job: Record) -> Record:
        self.send(job)
        return self.receive()

    def start_sleeping_job(self) -> tuple[int, int]:
        """The worker, and the child that runs the job."""
        self.ask({"code": ""})
        self.ask({"code": "import time; time.sleep(0.05)"})  # long enough for the worker to have forked ahead
        (worker,) = children_of(self.process.pid)
        # The next job's child is forked ahead, and one more when that job starts.
        wait_until(lambda: len(children_of(worker)) == 1)
        (child,) = children_of(worker)
        self.send({"code": "import time; time.sleep(600)", "limits": {"time": 600}})
        wait_until(lambda: len(children_of(worker)) == 2)
        return worker, child


class BatchTest(FathomTest):
    binary: str | Path = FATHOM
    user: int | None = None

    def command(
        self, *arguments: str | Path, stdin: bytes = b"", **options: Any
    ) -> "subprocess.CompletedProcess[bytes]":
        return subprocess.run(
            [self.binary, *arguments],
            input=stdin,
            capture_output=True,
            cwd=self.folder,
            timeout=TIMEOUT,
            user=self.user,
            **options,
        )

    def batch(self, jobs: Iterable[Record] | bytes, *options: str | Path) -> list[Record]:
        done = self.command("batch", "-j2", *options, stdin=jobs if isinstance(jobs, bytes) else to_lines(jobs))
        self.assertEqual(done.returncode, 0, done.stderr)
        self.summary = done.stderr.decode()
        return from_lines(done.stdout)

    def job(self, code: str, **keys: Any) -> Record:
        (result,) = self.batch([{"code": code, **keys}])
        return result

    def converse(self, *options: str) -> Conversation:
        streams: dict[str, Any] = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
        process = self.enterContext(subprocess.Popen([self.binary, "batch", "-", "-j1", *options], **streams))
        self.addCleanup(process.kill)
        return Conversation(process)

    def assert_refused(self, complaint: str, *arguments: str | Path) -> None:
        done = self.command(*arguments)
        self.assertEqual(done.returncode, 2, done.stderr)
        self.assertIn(complaint, done.stderr.decode())
