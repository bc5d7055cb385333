"""What the command-line tests share. The variable FATHOM names the binary."""

import json
import os
import subprocess
import tempfile
import unittest
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
FATHOM = os.path.abspath(os.environ.get("FATHOM", ROOT / "build/fathom"))
TIMEOUT = 60


@dataclass
class Run:
    code: int
    stdout: str
    stderr: str
    report: dict[str, Any]


class FathomTest(unittest.TestCase):
    """Each test runs Fathom in a new, empty folder."""

    def setUp(self) -> None:
        self.folder = self.make_folder()
        self.report_path = self.make_folder() / "report.json"

    def make_folder(self) -> Path:
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        return Path(scratch.name).resolve()

    def write(self, name: str, contents: str | bytes) -> Path:
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(contents.encode() if isinstance(contents, str) else contents)
        return path

    def start(self, *arguments: str | Path, **options: Any) -> "subprocess.Popen[bytes]":
        self.report_path.write_text("")
        streams: dict[str, Any] = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
        command = [FATHOM, "--report", self.report_path, *arguments]
        process = subprocess.Popen(command, cwd=self.folder, **{**streams, **options})
        self.addCleanup(process.kill)
        return process

    def finish(self, process: "subprocess.Popen[bytes]", stdin: str | None = None) -> Run:
        outputs = process.communicate(None if stdin is None else stdin.encode(), timeout=TIMEOUT)
        stdout, stderr = ((output or b"").decode(errors="backslashreplace") for output in outputs)
        return Run(process.returncode, stdout, stderr, json.loads(self.report_path.read_text() or "{}"))

    def fathom(self, *arguments: str | Path, stdin: str = "", prepare: Callable[[], object] | None = None) -> Run:
        return self.finish(self.start(*arguments, preexec_fn=prepare), stdin)

    def output(self, *arguments: str | Path, stdin: str = "") -> str:
        """What a run prints that must succeed."""
        run = self.fathom(*arguments, stdin=stdin)
        self.assertEqual((run.code, run.stderr), (0, ""))
        return run.stdout.removesuffix("\n")
