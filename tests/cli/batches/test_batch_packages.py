"""Packages in a batch: compiled once, and preloaded."""

from batch_harness import BatchTest

LONG_FUNCTION = "def unused(x):\n" + "    x = x * 3 + len(str(x))\n" * 5000


class PackageTest(BatchTest):
    def outputs(self, programs: list[str], *options: str) -> list[str]:
        results = self.batch([{"code": code} for code in programs], "--path", "site", *options)
        return [result["stdout"] + result["stderr"] for result in results]

    def test_a_job_does_not_pay_for_compiling(self) -> None:
        self.write("site/package/long.py", LONG_FUNCTION)
        alone = self.fathom("--path", "site", "-c", "import package.long").report
        (job,) = self.batch([{"code": "import package.long"}], "--path", "site")
        self.assertEqual(job["status"], "ok")
        self.assertLess(job["steps"], alone["steps"] / 10)

    def test_unusual_files_behave_as_in_a_single_run(self) -> None:
        sources = {
            "failing": b"def divide():\n    return 1 / 0\ndivide()\n",
            "malformed": b"x = (\n",
            "warning": b"print(1 is 1)\n",
            "latin": b"# coding: latin-1\nprint('\xe9')\n",
            "marked": b"\xef\xbb\xbfprint(1)\r\n1 / 0\r\n",
            "invalid": b"# \xff\n",
            "empty": b"",
        }
        for name, source in sources.items():
            self.write(f"site/{name}.py", source)
        for name, output in zip(sources, self.outputs([f"import {name}" for name in sources]), strict=True):
            alone = self.fathom("--path", "site", "-c", f"import {name}")
            self.assertEqual(output.partition("/site/")[2], alone.stderr.partition("/site/")[2])
            self.assertTrue(output.startswith(alone.stdout))

    def test_a_file_that_has_changed_is_compiled_again(self) -> None:
        module = self.write("site/module.py", "print(1)")
        batch = self.converse("--path", str(module.parent))
        self.assertEqual(batch.ask({"code": "import module"})["stdout"], "1\n")
        module.write_text("print(2)")
        self.assertEqual(batch.ask({"code": "import module"})["stdout"], "2\n")

    def test_preloaded_modules_run_once_and_start_fresh(self) -> None:
        self.write("site/package/__init__.py", "from package.part import part\nprint('loading')\nseen = []")
        self.write("site/package/part.py", "def part(): return 'function'")
        program = "import package; package.seen.append(1); print(package.seen, package.part())"
        self.assertEqual(self.outputs([program] * 3, "--preload", "package"), ["[1] function\n"] * 3)

    def test_preloading_leaves_random_to_each_job(self) -> None:
        self.write("site/dice.py", "from random import random as roll")
        program = "import dice; print(dice.roll())"
        self.assertEqual(len(set(self.outputs([program] * 4, "--preload", "dice"))), 4)
        seeded = self.outputs([program] * 2, "--preload", "dice", "--seed", "1")
        self.assertEqual(seeded, ["0.13436424411240122\n"] * 2)

    def test_a_module_that_cannot_be_preloaded(self) -> None:
        jobs = self.write("jobs", '{"code": ""}')
        self.assert_refused("No module named 'absent'", "batch", jobs, "--preload", "absent")
