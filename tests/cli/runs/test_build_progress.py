"""What scripts/common.sh shows of a build, with a stand-in for CMake that lasts until the test has seen it."""

import os
import pty
import select
import subprocess

from harness import ROOT, TIMEOUT, FathomTest

CMAKE = """#!/bin/sh
[ "$1" = --build ] || exit 0
echo "[3/8] Building a part"
until [ -e status ]; do sleep 0.05; done
echo "The last words"
exit "$(cat status)"
"""
NEWS = rb"fathom: building for \d+ s, 3 of 8 steps done"


class BuildProgressTest(FathomTest):
    def build(self, reader: int, writer: int, status: int) -> tuple[int, bytes]:
        """The exit status, and what appears on standard error."""
        self.addCleanup(os.close, reader)
        self.addCleanup(os.close, writer)
        self.write("cmake", CMAKE)
        (self.folder / "cmake").chmod(0o755)
        process = subprocess.Popen(
            ["sh", "-euc", 'root=$PWD; . "$0"; build_release', ROOT / "scripts/common.sh"],
            cwd=self.folder,
            env={**os.environ, "PATH": f"{self.folder}:{os.environ['PATH']}", "FATHOM_PROGRESS_SECONDS": "1"},
            stdout=subprocess.PIPE,
            stderr=writer,
        )
        shown = b""
        try:
            while b"steps done" not in shown:
                self.assertTrue(select.select([reader], [], [], TIMEOUT)[0], shown)
                shown += os.read(reader, 4096)
        finally:
            self.write("new", str(status))
            (self.folder / "new").rename(self.folder / "status")
            output = process.communicate(timeout=TIMEOUT)[0]
        self.assertEqual(output, b"")
        while select.select([reader], [], [], 0.1)[0]:
            shown += os.read(reader, 4096)
        self.assertEqual((self.folder / "build/built").exists(), status == 0)
        return process.returncode, shown

    def test_a_terminal_gets_one_line_that_is_wiped(self) -> None:
        status, shown = self.build(*pty.openpty(), status=0)
        self.assertEqual(status, 0)
        self.assertRegex(shown, rb"\r" + NEWS + rb"\x1b\[K\r\x1b\[K\Z")

    def test_a_pipe_gets_lines_and_a_failure(self) -> None:
        status, shown = self.build(*os.pipe(), status=2)
        self.assertEqual(status, 1)
        self.assertRegex(shown, NEWS + rb"\n(?s:.*)The last words\nfathom: the build failed")
        self.assertNotIn(b"\r", shown)
