"""For tests that try the Python package beside the command."""

import os
import sys
from typing import Any

from batch_harness import BatchTest
from harness import FATHOM, ROOT

sys.path.insert(0, str(ROOT / "python"))
os.environ["FATHOM_BINARY"] = FATHOM

import fathom  # noqa: E402


class PoolTest(BatchTest):
    def make_pool(self, **options: Any) -> fathom.Pool:
        pool = fathom.Pool(2, **options)
        self.addCleanup(pool.close)
        return pool

    def server_of(self, pool: fathom.Pool) -> int:
        return pool._dispatcher.launcher.server()._process.pid
