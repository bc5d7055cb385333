"""A Pool with a CPython beside Fathom."""

import sys

from package_harness import PackageTest, wait_until

import fathom


class NativeTest(PackageTest):
    def test_jobs_are_routed_and_sessions_are_not(self) -> None:
        with fathom.Pool(1, python=sys.executable) as pool:
            results = list(pool.map(["print(1)", "import syslog; print(2)", {"code": "print(3)", "engine": "cpython"}]))
            self.assertEqual([result.stdout for result in results], ["1\n", "2\n", "3\n"])
            self.assertEqual([result.engine for result in results], ["fathom", "cpython", "cpython"])
            with pool.session() as session:
                self.assertEqual(session.run("import syslog").missing_module, "syslog")

    def test_engine_is_forced(self) -> None:
        with fathom.Pool(1, python=sys.executable, engine="cpython") as pool:
            self.assertEqual(pool.run("").engine, "cpython")
            self.assertEqual(pool.run("", engine="fathom").engine, "fathom")

    def test_cancelled_job_frees_its_worker(self) -> None:
        marker = self.make_folder() / "started"
        with fathom.Pool(1, python=sys.executable, allow_write=marker.parent) as pool:
            future = pool.submit(f"import syslog, time; open({str(marker)!r}, 'w'); time.sleep(600)", time_limit=600)
            wait_until(marker.exists)
            future.cancel()
            self.assertEqual(pool.run("import syslog").status, "ok")

    def test_what_is_no_python(self) -> None:
        with self.assertRaisesRegex(fathom.UsageError, "python needs a Python"):
            fathom.Pool(python="./absent")
