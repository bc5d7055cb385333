"""What the tests of --python share."""

import os
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from batch_harness import BatchTest, Record

# The system's own comes first, since an ordinary user can surely run it.
PYTHON = "/usr/bin/python3" if os.path.exists("/usr/bin/python3") else sys.executable


class CPythonTest(BatchTest):
    def routed(self, jobs: Iterable[Record], *options: str | Path) -> list[Record]:
        return self.batch(jobs, "--python", PYTHON, *options)

    def forced(self, code: str, **keys: Any) -> Record:
        (result,) = self.routed([{"code": code, "engine": "cpython", **keys}])
        return result

    def assert_has(self, result: Record, **expected: Any) -> None:
        self.assertEqual({key: result.get(key) for key in expected}, expected, result)
