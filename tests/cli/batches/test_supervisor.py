"""Order, streaming, workers that die, and runs that are resumed."""

import json
import os
import resource
import signal
import subprocess

from batch_harness import BatchTest, Record, children_of, from_lines, has_ended, to_lines, wait_until

JOBS: list[Record] = [{"id": number, "code": f"print({number})"} for number in range(20)]
FAILED: Record = {"status": "internal_error"}


class WorkerTest(BatchTest):
    def test_slow_job_keeps_its_place_and_holds_up_nobody(self) -> None:
        flag = str(self.folder / "flag")
        waiter: Record = {
            "id": "first",
            "code": f"import os, time\nwhile not os.path.exists({flag!r}): time.sleep(0.01)",
        }
        jobs: list[Record] = [waiter, *JOBS * 10, {"id": "last", "code": f"open({flag!r}, 'w')"}]
        results = self.batch(jobs, "--allow-write", ".", "--time-limit", "50")
        self.assertEqual([(each["id"], each["status"]) for each in results], [(job["id"], "ok") for job in jobs])
        self.assertIn("202 jobs: ok (202)", self.summary)

    def test_progress_shows_on_a_terminal(self) -> None:
        screen, terminal = os.openpty()
        self.addCleanup(os.close, screen)
        self.addCleanup(os.close, terminal)
        subprocess.run([self.binary, "batch"], input=to_lines(JOBS), stdout=subprocess.DEVNULL, stderr=terminal)
        self.assertIn(b" done, ", os.read(screen, 4096))

    def test_killing_costs_one_job(self) -> None:
        conversation = self.converse()
        for victim in (0, 1):
            processes = conversation.start_sleeping_job()
            os.kill(processes[victim], signal.SIGKILL)
            self.assertEqual(conversation.receive()["status"], "internal_error")
            self.assertEqual(conversation.ask(JOBS[1])["stdout"], "1\n")
            wait_until(lambda child=processes[1]: has_ended(child))  # type: ignore[misc]

    def test_killing_an_idle_worker_costs_nothing(self) -> None:
        conversation = self.converse()
        conversation.ask(JOBS[0])
        (worker,) = children_of(conversation.process.pid)
        os.kill(worker, signal.SIGKILL)
        wait_until(lambda: has_ended(worker))
        self.assertEqual(conversation.ask(JOBS[1])["stdout"], "1\n")

    def test_killing_a_child_that_waits_costs_nothing(self) -> None:
        conversation = self.converse()
        conversation.ask({"code": "import time; time.sleep(0.05)"})
        (worker,) = children_of(conversation.process.pid)
        wait_until(lambda: len(children_of(worker)) == 1)
        (child,) = children_of(worker)
        os.kill(child, signal.SIGKILL)
        wait_until(lambda: has_ended(child))
        self.assertEqual([conversation.ask(job)["stdout"] for job in JOBS[:3]], ["0\n", "1\n", "2\n"])

    def test_nothing_outlives_the_supervisor(self) -> None:
        for ending, code in ((signal.SIGKILL, -signal.SIGKILL), (signal.SIGINT, 130)):
            conversation = self.converse()
            processes = conversation.start_sleeping_job()
            conversation.process.send_signal(ending)
            self.assertEqual(conversation.process.wait(), code)
            wait_until(lambda both=processes: all(map(has_ended, both)))  # type: ignore[misc]


class ResumeTest(BatchTest):
    def setUp(self) -> None:
        super().setUp()
        self.results = self.folder / "results"
        self.arguments = ("batch", self.write("jobs", to_lines(JOBS)), "-j2", "-o", self.results)

    def assert_completes(self, option: str) -> None:
        self.assertEqual(self.command(*self.arguments, option).returncode, 0)
        self.assertEqual([result["id"] for result in from_lines(self.results.read_bytes())], list(range(len(JOBS))))

    def test_from_any_point(self) -> None:
        self.assert_completes("--resume")
        whole = self.results.read_bytes()
        line_end = whole.index(b"\n", 1000)
        for size in (0, 5, 50, line_end, line_end + 1, line_end + 20, len(whole)):
            self.results.write_bytes(whole[:size])
            self.assert_completes("--resume")
            self.assertTrue(self.results.read_bytes().startswith(whole[: whole.rfind(b"\n", 0, size) + 1]))

    def test_after_the_disk_filled(self) -> None:
        done = self.command(*self.arguments, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (999, 999)))
        self.assertEqual(done.returncode, 120)
        self.assertIn(b"--resume", done.stderr)
        self.assert_completes("--resume")

    def test_refusals_change_nothing(self) -> None:
        self.assert_completes("--resume")
        whole = self.results.read_bytes()
        self.assert_refused("exists", *self.arguments)
        self.assert_refused("other options", *self.arguments, "--resume", "--time-limit", "1")
        self.assert_refused("both the input and the results", "batch", self.results, "-o", self.results, "--overwrite")
        self.write("jobs", to_lines(JOBS[:5]))
        self.assert_refused("past the last job", *self.arguments, "--resume")
        self.write("jobs", to_lines(JOBS[:5] + [{"id": 5, "code": "other"}]))
        self.assert_refused("line 6", *self.arguments, "--resume")
        self.assertEqual(self.results.read_bytes(), whole)

    def spoil(self, changes: dict[int, Record]) -> list[bytes]:
        """The file's lines, after these have been changed."""
        lines = self.results.read_bytes().splitlines(keepends=True)
        for index, change in changes.items():
            lines[index] = json.dumps(json.loads(lines[index]) | change, separators=(",", ":")).encode() + b"\n"
        self.results.write_bytes(b"".join(lines))
        return lines

    def test_internal_errors_run_again(self) -> None:
        self.assert_completes("--resume")
        short, long = FAILED | {"stdout": ""}, FAILED | {"detail": "long" * 999}
        failed = {0: long, 1: short, 7: {"status": "exception", "tests": [{"status": "exception"}, FAILED]}, 14: long}
        lines = self.spoil(failed | {3: {"stdout": '"status":"internal_error"', "meta": FAILED}})
        real = self.write("elsewhere/results", b"".join(lines[:15]) + lines[15][:40])
        real.chmod(0o640)
        self.results.unlink()
        self.results.symlink_to(real)
        done = self.command("batch", "-", "-j2", "-o", self.results, "--resume", stdin=to_lines(JOBS))
        self.assertIn(b"20 jobs: ok (20); 11 resumed", done.stderr)
        for index, (old, new) in enumerate(zip(lines, real.read_bytes().splitlines(keepends=True), strict=True)):
            if index in failed or index >= 15:
                self.assertEqual(json.loads(new)["stdout"], f"{index}\n")
            else:
                self.assertEqual(new, old)
        self.assertEqual((real.stat().st_mode & 0o777, os.listdir(real.parent)), (0o640, ["results"]))

    def test_nothing_is_lost_while_they_run_again(self) -> None:
        flag = self.write("flag", "")
        waiter = {"id": 5, "code": f"import os, time\nwhile not os.path.exists({str(flag)!r}): time.sleep(0.01)"}
        self.write("jobs", to_lines([*JOBS[:5], waiter, *JOBS[6:]]))
        arguments = (*self.arguments, "--resume", "--allow-read", ".", "--time-limit", "none")
        self.command(*arguments)
        for ending in (signal.SIGKILL, signal.SIGINT):
            lines = self.spoil(dict.fromkeys([1, 2, 5, 9], FAILED))
            flag.unlink()
            with subprocess.Popen([self.binary, *arguments], cwd=self.folder, stderr=subprocess.DEVNULL) as process:
                wait_until(lambda: self.results.read_bytes().count(b"internal_error") < 4)
                self.assert_refused("another run is writing", *arguments)
                process.send_signal(ending)
            left = self.results.read_bytes().splitlines(keepends=True)
            self.assertEqual((left[0], json.loads(left[1])["status"], left[3:]), (lines[0], "ok", lines[3:]))
            flag.touch()
            self.assertIn(b"20 jobs: ok (20)", self.command(*arguments).stderr)
            self.assertEqual([result["id"] for result in from_lines(self.results.read_bytes())], list(range(20)))
            self.assertEqual(sorted(os.listdir(self.folder)), ["flag", "jobs", "results"])

    def test_nothing_is_lost_if_the_disk_fills_while_they_run_again(self) -> None:
        self.assert_completes("--resume")
        whole = b"".join(self.spoil({1: FAILED}))
        done = self.command(
            *self.arguments, "--resume", preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (999, 999))
        )
        self.assertEqual((done.returncode, self.results.read_bytes()), (120, whole))
        self.assertEqual(sorted(os.listdir(self.folder)), ["jobs", "results"])

    def test_foreign_file(self) -> None:
        self.results.write_text("notes")
        self.assert_refused("another job", *self.arguments, "--resume")
        self.assert_completes("--overwrite")
