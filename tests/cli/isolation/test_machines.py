"""Each way to run a program, jailed, on machines that lack things. `check_machines` runs it on further ones."""

import errno
import os
import resource
import signal
import subprocess
import threading
import unittest
from pathlib import Path

from batch_harness import BatchTest, Record, children_of, from_lines, has_ended, to_lines, wait_until
from cpython_harness import PYTHON
from harness import TIMEOUT
from older_kernels import FAIL, MADV_DONTFORK, MADVISE, UNSHARE, BareKernel, FirstLandlock, filter_call, refuse_calls
from pool_harness import PoolTest

from isolation import test_grants, test_isolation

# All of them are alive at once.
THREADS = """
import threading
barrier = threading.Barrier(201)
for _ in range(200): threading.Thread(target=barrier.wait).start()
print(threading.active_count())
barrier.wait()
"""
CHANGES = """
import os, shutil, sys
os.chdir(sys.argv[1] if sys.argv[1:] else os.environ["SHARED"])
os.makedirs("a/b")
with open("a/b/file", "w") as file: file.write("written, and cut"); file.truncate(7)
os.rename("a/b/file", "moved")
os.chmod("moved", 0o640)
os.utime("moved", (1, 2))
shutil.rmtree("a")
print(os.listdir(), open("moved").read(), os.path.exists("../secret"))
"""
CHANGED = "['moved'] written False\n"


def name_of(process: int) -> str:
    return Path(f"/proc/{process}/comm").read_text().strip()


class EverydayTest(PoolTest):
    def setUp(self) -> None:
        super().setUp()
        self.write("secret", "secret")
        self.write("site/package.py", "NAME = 'package'")
        self.shared = self.folder / "shared"
        self.shared.mkdir()
        self.reach = ("--allow-write", "shared", "--path", "site", "--env", f"SHARED={self.shared}")

    def assert_changed(self, output: str) -> None:
        self.assertEqual(output, CHANGED)
        facts = (self.shared / "moved").stat()
        self.assertEqual((facts.st_mode & 0o777, facts.st_mtime, facts.st_size), (0o640, 2, 7))

    def test_file(self) -> None:
        self.write("beside.py", "NAME = 'beside'")
        program = self.write(
            "main.py", "import beside, package\nprint(beside.NAME, package.NAME, len(open(__file__).read()))"
        )
        self.assertEqual(self.output("--path", "site", "main.py"), f"beside package {program.stat().st_size}")

    def test_grant(self) -> None:
        self.assert_changed(self.output("--allow-write", "shared", "-c", CHANGES, "shared") + "\n")

    def test_explain(self) -> None:
        self.write("beside.py", "print('imported')")
        self.write("main.py", "import beside")
        done = self.command("explain", "main.py")
        self.assertEqual((done.returncode, done.stderr), (0, b""))
        self.assertNotIn(b"ModuleNotFoundError", done.stdout)

    def test_batch(self) -> None:
        jobs = [{"code": CHANGES}, *[{"code": "import package; print(package.NAME)"}] * 10]
        changed, *others = self.batch(jobs, *self.reach, "--preload", "package")
        self.assert_changed(changed["stdout"])
        self.assertEqual([each["stdout"] for each in others], ["package\n"] * 10)

    def test_limits(self) -> None:
        jobs: list[Record] = [
            {"code": "while True: pass", "limits": {"time": 0.1}},
            {"code": "held = []\nwhile True: held.append(bytes(9999))", "limits": {"memory": "40M"}},
            {"code": "held = bytearray(300 << 20)"},
        ]
        self.assertEqual([each["status"] for each in self.batch(jobs)], ["time_limit", "memory_limit", "ok"])

    def test_pool(self) -> None:
        pool = self.make_pool(allow_write=[self.shared], env={"SHARED": str(self.shared)})
        self.assert_changed(pool.run(CHANGES).stdout)
        self.assertEqual(
            [each.stdout for each in pool.map(f"print({n})" for n in range(9))], [f"{n}\n" for n in range(9)]
        )

    def test_sessions(self) -> None:
        pool = self.make_pool(allow_write=[self.shared], env={"SHARED": str(self.shared)}, time_limit="none")
        with pool.session({"stop": lambda: threading.Timer(0.01, first.interrupt).start()}) as first:
            with pool.session() as second:
                self.assert_changed(second.run(CHANGES).stdout)
                self.assertEqual(first.run(f"kept = open({str(self.shared / 'moved')!r})").status, "ok")
            self.assertEqual(first.run("stop()\nwhile True: pass").status, "interrupted")
            self.assertEqual(first.run("kept.read()").value, "written")

    def test_closing_a_busy_session_ends_its_process(self) -> None:
        pool = self.make_pool(time_limit="none")
        is_running = threading.Event()
        session = pool.session({"tell": is_running.set})
        processes = [child for worker in children_of(self.server_of(pool)) for child in children_of(worker)]
        self.assertEqual(len(processes), 1)
        self.assertIn("Seccomp:\t2", Path(f"/proc/{processes[0]}/status").read_text())
        threading.Thread(target=lambda: is_running.wait(TIMEOUT) and session.close()).start()  # type: ignore[func-returns-value]
        self.assertRaisesRegex(RuntimeError, "it was closed", session.run, "tell()\nwhile True: pass")
        wait_until(lambda: has_ended(processes[0]))

    def test_threads(self) -> None:
        self.assertEqual(self.output(self.write("main.py", THREADS)), "201")
        self.assertEqual(self.job(THREADS)["stdout"], "201\n")
        pool = self.make_pool()
        self.assertEqual(pool.run(THREADS).stdout, "201\n")
        self.assertEqual(pool.session().run(THREADS).stdout, "201\n")

    def test_cpython_runs_or_says_why_not(self) -> None:
        jobs = to_lines([{"code": "print(1)"}, {"code": "import time; time.sleep(99)", "limits": {"time": 0.2}}])
        arguments = ("batch", "-j1", "--python", PYTHON, "--engine", "cpython")
        done = self.command(*arguments, stdin=jobs)
        if done.returncode != 0:
            self.assertRegex(done.stderr.decode(), r"^fathom: --python needs .* \(namespaces: .*; Landlock: .*\)")
            done = self.command(*arguments, "--no-jail", stdin=jobs)
        self.assertEqual([each["status"] for each in from_lines(done.stdout)], ["ok", "time_limit"], done.stderr)


class BareEverydayTest(BareKernel, EverydayTest):
    pass


class BareGrantTest(BareKernel, test_grants.GrantTest):
    pass


class BareWallTest(BareKernel, test_isolation.WallTest):
    pass


class FirstLandlockEverydayTest(FirstLandlock, EverydayTest):
    def test_only_writing_needs_a_broker(self) -> None:
        for option, names in (("--allow-read", []), ("--allow-write", ["fathom-broker"])):
            process = self.start(option, "shared", "-c", "import os; input(os.listdir('shared'))")
            assert process.stdout
            process.stdout.read(2)
            self.assertEqual(list(map(name_of, children_of(process.pid))), names)
            self.finish(process, "\n")

    def test_cpython_renames_inside_namespaces(self) -> None:
        if subprocess.run(["unshare", "--mount", "true"], capture_output=True).returncode != 0:
            self.skipTest("there are no namespaces")
        (result,) = self.batch([{"code": CHANGES}], *self.reach, "--python", PYTHON, "--engine", "cpython")
        self.assert_changed(result["stdout"])


class BrokerTest(BareKernel, BatchTest):
    def start_asking(self) -> "tuple[subprocess.Popen[bytes], int]":
        """A run that waits for a line before it lists its grant again, and its broker."""
        process = self.start("--allow-read", ".", "-c", "import os; input(os.listdir()); os.listdir()")
        assert process.stdout
        process.stdout.read(2)
        (broker,) = children_of(process.pid)
        return process, broker

    def test_it_holds_nothing_of_its_owner_and_dies_with_it(self) -> None:
        process, broker = self.start_asking()
        self.assertEqual(Path(f"/proc/{broker}/environ").read_bytes().strip(b"\0"), b"")
        held = [os.readlink(entry) for entry in Path(f"/proc/{broker}/fd").iterdir()]
        self.assertEqual([name for name in held if name.startswith("pipe:") or name == str(self.report_path)], [])
        os.kill(broker, signal.SIGSTOP)  # so that it cannot notice the end by itself
        process.kill()
        self.finish(process)
        wait_until(lambda: has_ended(broker))

    def test_it_is_reaped(self) -> None:
        process, broker = self.start_asking()
        self.assertEqual(self.finish(process, "\n").code, 0)
        self.assertFalse(os.path.exists(f"/proc/{broker}"))

    def test_its_death_is_not_the_fault_of_the_program(self) -> None:
        process, broker = self.start_asking()
        os.kill(broker, signal.SIGKILL)
        wait_until(lambda: has_ended(broker))
        self.assertEqual(self.finish(process, "\n").report["status"], "internal_error")

    def test_a_batch_replaces_it(self) -> None:
        conversation = self.converse("--allow-read", str(self.folder))
        job = {"code": f"import os; print(os.listdir({str(self.folder)!r}))"}
        conversation.ask(job)
        (worker,) = children_of(conversation.process.pid)
        broker = min(children_of(worker), key=name_of)
        os.kill(broker, signal.SIGKILL)
        wait_until(lambda: has_ended(broker))
        self.assertIn(conversation.ask(job)["status"], ("ok", "internal_error"))
        self.assertEqual(conversation.ask(job)["stdout"], "[]\n")

    def test_its_time_counts_toward_the_limit(self) -> None:
        deep = self.write("d/" * 400 + "file", "")
        run = self.fathom(
            "--allow-read", ".", "--time-limit", "0.2", "-c", f"import os\nwhile True: os.stat({str(deep)!r})"
        )
        self.assertEqual(run.report["status"], "time_limit")
        self.assertLess(run.report["cpu_seconds"], 0.1)

    def test_processes_stay_hidden_from_a_grant_of_proc(self) -> None:
        reading = ("--allow-read", "/proc", "-c", "import sys; print(open(sys.argv[1]).read(8))")
        self.assertEqual(self.output(*reading, "/proc/meminfo"), "MemTotal")
        bystander = self.enterContext(subprocess.Popen(["cat"], stdin=subprocess.PIPE, env={"TOKEN": "made up"}))
        for path in ("/proc/self/mem", f"/proc/{bystander.pid}/environ"):
            self.assertIn("PermissionError", self.fathom(*reading, path).stderr)

    def test_inherited_descriptors_are_closed_without_close_range(self) -> None:
        with self.write("inherited", "").open() as file:
            process = self.start("-c", "input('?')", pass_fds=[file.fileno()])
        assert process.stdout
        process.stdout.read(1)
        self.assertNotIn(file.name, map(os.readlink, Path(f"/proc/{process.pid}/fd").iterdir()))
        self.finish(process, "\n")

    def test_refusals_name_their_cause(self) -> None:
        done = self.command("batch", preexec_fn=lambda: filter_call(MADVISE, FAIL | errno.EINVAL, MADV_DONTFORK))
        self.assertIn(b"(MADV_DONTFORK: Invalid argument)", done.stderr)
        done = self.command("batch", "--python", PYTHON, preexec_fn=lambda: refuse_calls(UNSHARE))
        self.assertIn(b"Landlock: Function not implemented", done.stderr)


class CapacityTest(BatchTest):
    def count_workers(self, prefix: list[str], *options: str) -> int:
        """As a batch starts them, which a command puts in its surroundings."""
        command = [*prefix, str(self.binary), "batch", *options]
        with subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.PIPE
        ) as process:
            assert process.stdin and process.stdout
            process.stdin.write(to_lines([{"code": ""}]))
            process.stdin.flush()
            self.assertIn(b'"ok"', process.stdout.readline())
            count = len(os.listdir(f"/proc/{process.pid}/task")) - 1
            process.communicate()
        return count

    def in_group(self, limits: dict[str, int | str]) -> list[str]:
        """Each limit is at the top of a made-up hierarchy, and of its controller's."""
        folder = self.make_folder()
        for name, value in limits.items():
            for place in (folder, folder / name.partition(".")[0]):
                place.mkdir(exist_ok=True)
                (place / name).write_text(f"{value}\n")
        prefix = ["unshare", "--mount", "sh", "-c", 'mount --bind "$0" /sys/fs/cgroup && exec "$@"', str(folder)]
        if subprocess.run([*prefix, "true"], capture_output=True).returncode != 0:
            self.skipTest("there are no namespaces")
        return prefix

    @unittest.skipIf(len(os.sched_getaffinity(0)) < 2, "one core allows one worker anyway")
    def test_control_groups(self) -> None:
        quota = self.in_group({"cpu.max": "500 1000", "cpu.cfs_quota_us": 500, "cpu.cfs_period_us": 1000})
        self.assertEqual(self.count_workers(quota), 1)
        self.assertEqual(self.count_workers(quota, "-j2"), 2)
        memory = self.in_group(dict.fromkeys(["memory.max", "memory.limit_in_bytes"], 1500 << 20))
        self.assertEqual(self.count_workers(memory), 1)
        self.assertEqual(self.count_workers(memory, "--memory-limit", "700M"), 2)
        self.assertEqual(self.count_workers(self.in_group({"pids.max": 40})), 1)
        self.assertEqual(self.count_workers(["prlimit", "--nofile=40"]), 1)

    def test_limit_on_descriptors_is_raised(self) -> None:
        jobs = to_lines([{"code": "import time; time.sleep(0.1)"}] * 24)
        most = resource.getrlimit(resource.RLIMIT_NOFILE)[1]

        def run_under(hard: int) -> "subprocess.CompletedProcess[bytes]":
            limit = (16, hard)
            return self.command(
                "batch", "-j12", stdin=jobs, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, limit)
            )

        self.assertIn(b"24 jobs: ok (24)", run_under(most).stderr)
        self.assertIn(b"ulimit -n", run_under(16).stderr)
