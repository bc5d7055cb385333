"""Exit statuses, reports and limits, and what survives each way of ending."""

import functools
import itertools
import os
import resource
import signal
import subprocess

from harness import TIMEOUT, FathomTest


class StatusTest(FathomTest):
    def test_statuses(self) -> None:
        endings = {
            "pass": ("ok", 0),
            "exit(0)": ("ok", 0),
            "exit(7)": ("exit", 7),
            "exit('why')": ("exit", 1),
            "import os; os._exit(9)": ("exit", 9),
            "1 / 0": ("exception", 1),
            "raise MemoryError": ("memory_limit", 124),
            "import _thread; lock = _thread.allocate_lock(); lock.acquire(); lock.acquire()": ("time_limit", 124),
        }
        for program, (status, code) in endings.items():
            with self.subTest(program):
                run = self.fathom("-c", f"print('kept'); {program}")
                self.assertEqual((run.report["status"], run.report["exit_code"]), (status, code))
                self.assertEqual((run.code, run.stdout), (code, "kept\n"))

    def test_report_of_an_exception(self) -> None:
        report = self.fathom("-c", "def f():\n    raise ValueError('é\\ud800')\nf()").report
        self.assertEqual((report["exception"]["type"], report["exception"]["line"]), ("ValueError", 2))
        self.assertEqual(report["exception"]["message"][:2], "é\ufffd")
        self.assertEqual(report["max_depth"], 2)
        for measure in "steps", "cpu_seconds", "peak_memory":
            self.assertGreater(report[measure], 0)

    def test_report_is_one_line_for_any_reader(self) -> None:
        run = self.fathom("-c", "raise ValueError('a\\u2028b\\x85')")
        self.assertEqual(run.report["exception"]["message"], "a\u2028b\x85")
        self.assertEqual(len(self.report_path.read_text().splitlines()), 1)

    def test_report_can_follow_the_output(self) -> None:
        with open(self.folder / "output", "w") as output:
            self.finish(self.start("--report", "/dev/stdout", "-c", "print('first')", stdout=output))
        self.assertRegex((self.folder / "output").read_text(), '^first\n{"status":"ok"')

    def test_report_names_a_missing_module(self) -> None:
        self.assertEqual(self.fathom("-c", "import tkinter").report["missing_module"], "tkinter")


class LimitTest(FathomTest):
    def test_no_limit_can_be_caught_or_loses_output(self) -> None:
        runaways = [
            ("time", "0.2", "while True: pass"),
            ("time", "0.2", "__import__('time').sleep(1000)"),
            ("step", "100000", "while True: pass"),
            ("memory", "32M", "while True: hoard.append([0] * 1000)"),
            ("memory", "32M", "while True: open(f'/tmp/{len(hoard)}', 'w').write('x' * 10**6); hoard.append(0)"),
            ("output", "1K", "while True: print('x' * 99)"),
        ]
        for limit, amount, line in runaways:
            with self.subTest(line):
                start = "file = open('file', 'w'); file.write('kept'); print('kept'); hoard = []"
                self.write("main.py", f"{start}\ntry:\n    {line}\nfinally:\n    print('caught')\n")
                run = self.fathom(f"--{limit}-limit", amount, "--allow-write", ".", "main.py")
                self.assertEqual((run.code, run.report["status"]), (124, f"{limit}_limit"))
                self.assertRegex(run.report["detail"], rf"The {limit} limit .* at line 3 of .*main\.py")
                self.assertEqual(run.stderr, f"fathom: {run.report['detail']}\n")
                self.assertEqual(run.stdout.replace("x", "").strip(), "kept")
                self.assertEqual((self.folder / "file").read_text(), "kept")

    def test_output_limit_counts_both_streams_exactly(self) -> None:
        program = "import sys; print('abc'); print('def', file=sys.stderr)"
        self.assertEqual(self.fathom("--output-limit", "8", "-c", program).code, 0)
        self.assertTrue(self.fathom("--output-limit", "6", "-c", program).stderr.startswith("defathom:"))

    def test_native_code_that_never_polls_is_cut(self) -> None:
        # Expat would take minutes over the second element, without a call back.
        self.write(
            "main.py",
            "import pyexpat; print('kept')\n"
            "def declare(kind): return ' '.join(f'a{number} {kind} #IMPLIED' for number in range(1_000_000))\n"
            'text = f\'<!DOCTYPE a [<!ATTLIST a {declare("CDATA")}><!ATTLIST b {declare("ID")}>]><a/>\'\n'
            "while True: pyexpat.ParserCreate().Parse(text, True)\n",
        )
        run = self.fathom("--time-limit", "3", "main.py")
        self.assertEqual((run.report["status"], run.stdout), ("time_limit", "kept\n"))
        self.assertRegex(run.report["detail"], r"at line \d of")

    def test_threads_fit_under_the_shells_limits(self) -> None:
        program = (
            "import sys, threading; sys.setrecursionlimit(10**6); barrier = threading.Barrier(200); sums = []\n"
            "def depth(n): return n and sum(map(depth, [n - 1])) + 1\n"
            "def work(n): barrier.wait(); sums.append(depth(n))\n"
            "threads = [threading.Thread(target=work, args=[200_000 * (n % 199 == 0) + 1]) for n in range(200)]\n"
            "[each.start() for each in threads]; [each.join() for each in threads]; print(sum(sums))"
        )
        for kind, memory in itertools.product([resource.RLIMIT_AS, resource.RLIMIT_DATA], ["2G", "1000G"]):
            with self.subTest(kind=kind, memory=memory):
                limit = functools.partial(resource.setrlimit, kind, (2 << 30, 2 << 30))
                self.assertEqual(self.fathom("--memory-limit", memory, "-c", program, prepare=limit).stdout, "400200\n")
        self.assertEqual(self.output("--memory-limit", "1000G", "-c", program), "400200")

    def test_the_shells_limit_is_not_called_fathoms(self) -> None:
        for kind in resource.RLIMIT_AS, resource.RLIMIT_DATA:
            limit = functools.partial(resource.setrlimit, kind, (1 << 29, 1 << 29))
            hoard = ["-c", "hoard = []\nwhile True: hoard.append(bytes(100_000))"]
            self.assertIn("The memory limit of 384 MiB", self.fathom(*hoard, prepare=limit).report["detail"])
            report = self.fathom("--memory-limit", "4G", *hoard, prepare=limit).report
            self.assertEqual(report["status"], "memory_limit")
            self.assertIn("The machine refused", report["detail"])

    def test_memory_too_small_to_start(self) -> None:
        for amount in "0", "100K":
            self.assertEqual(
                self.fathom("--memory-limit", amount, "-c", "[0] * 10**5").report["status"], "memory_limit"
            )

    def test_recursion_limit(self) -> None:
        program = "def f(n): return n and f(n - 1)\nf(5000)"
        self.assertEqual(self.fathom("-c", program).report["exception"]["type"], "RecursionError")
        self.assertEqual(self.fathom("--recursion-limit", "50", "-c", program).report["max_depth"], 50)
        self.assertEqual(self.fathom("--recursion-limit", "none", "-c", program).code, 0)

    def test_small_process_stack(self) -> None:
        program = "x, y = [], []\nfor _ in range(50000): x, y = [x], [y]\nprint(x == y)"
        run = self.fathom(
            *["--recursion-limit", "none", "-c", program],
            prepare=lambda: resource.setrlimit(resource.RLIMIT_STACK, (256 << 10, 256 << 10)),
        )
        self.assertEqual(run.stdout, "True\n")


class StreamTest(FathomTest):
    def test_interrupt(self) -> None:
        for line in "while True: pass", "input()", "__import__('time').sleep(1000)", "while True: print('x' * 999)":
            with self.subTest(line):
                process = self.start("-c", f"print('ready', flush=True)\n{line}")
                assert process.stdout is not None
                process.stdout.readline()
                process.send_signal(signal.SIGINT)
                process.wait(TIMEOUT)  # with standard input still open, and nobody reading
                run = self.finish(process)
                self.assertEqual((run.code, run.report["status"]), (130, "interrupted"))

    def test_both_streams_keep_their_order(self) -> None:
        process = self.start(
            "-c", "import sys; print(1); print(2, file=sys.stderr); print(3)", stderr=subprocess.STDOUT
        )
        self.assertEqual(self.finish(process).stdout, "1\n2\n3\n")

    def test_prompt_arrives_before_the_wait(self) -> None:
        process = self.start("-c", "print(input('name?\\n'))")
        assert process.stdout is not None
        self.assertEqual(process.stdout.readline(), b"name?\n")
        self.assertEqual(self.finish(process, "Ada\n").stdout, "Ada\n")

    def test_closed_pipe_is_an_exception(self) -> None:
        reader, writer = os.pipe()
        os.close(reader)
        self.addCleanup(os.close, writer)
        run = self.finish(self.start("-c", "while True: print('x')", stdout=writer))
        self.assertEqual(run.report["exception"]["type"], "BrokenPipeError")

    def test_full_disk_is_reported(self) -> None:
        with open("/dev/full", "wb") as full:
            run = self.finish(self.start("-c", "print('x')", stdout=full))
        self.assertEqual(run.code, 120)
        self.assertIn("No space left on device", run.stderr)

    def test_file_that_cannot_grow_is_reported(self) -> None:
        run = self.fathom(
            *["--allow-write", ".", "-c", "file = open('file', 'w'); file.write('x' * 2000)"],
            prepare=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000)),
        )
        self.assertEqual(run.code, 120)
        self.assertIn("File too large", run.stderr)

    def test_closed_standard_streams(self) -> None:
        run = self.fathom("-c", "print('x')", prepare=lambda: os.closerange(0, 3))
        self.assertEqual((run.code, run.report["status"]), (0, "ok"))
