"""Order, streaming, workers that die, and runs that are resumed."""

import os
import resource
import signal
import subprocess

from batch_harness import BatchTest, Record, children_of, from_lines, has_ended, to_lines, wait_until

JOBS: list[Record] = [{"id": number, "code": f"print({number})"} for number in range(20)]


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

    def test_foreign_file(self) -> None:
        self.results.write_text("notes")
        self.assert_refused("another job", *self.arguments, "--resume")
        self.assert_completes("--overwrite")
