"""--no-jit and --jit, in each kind of run."""

import os
from pathlib import Path

from batch_harness import BatchTest, Record, to_lines

HOT = "total = 0\nfor i in range(50000): total += i * i % 7\nprint(total)"
PRINTED = f"{sum(i * i % 7 for i in range(50000))}\n"
MODES = [("--no-jit",), ("--jit", "eager"), ("--jit=eager,exits=4294967295",), ("--jit", "exits=1", "--jit", "eager")]


class JitOptionsTest(BatchTest):
    def test_each_mode_gives_the_same_run(self) -> None:
        steps = self.fathom("-c", HOT).report["steps"]
        for mode in MODES:
            run = self.fathom(*mode, "-c", HOT)
            self.assertEqual((run.stdout, run.stderr, run.report["steps"]), (PRINTED, "", steps), mode)

    def test_each_mode_gives_the_same_results_in_a_batch(self) -> None:
        # The second cannot use its worker's interpreter.
        jobs: list[Record] = [{"code": HOT}, {"code": HOT, "limits": {"memory": "16M"}}]
        wanted = [(PRINTED, result["steps"], result["digest"]) for result in self.batch(jobs)]
        for mode in MODES:
            got = [(result["stdout"], result["steps"], result["digest"]) for result in self.batch(jobs, *mode)]
            self.assertEqual(got, wanted, mode)

    def test_dumps_leave_the_output_alone(self) -> None:
        run = self.fathom("--jit", "dump-graphs,dump-code,dump-exits", "-c", HOT)
        self.assertEqual((run.code, run.stdout), (0, PRINTED))

    def test_perf_map_replaces_a_link(self) -> None:
        target = self.write("target", "kept")
        process = self.start(
            "--jit", "perf-map", "-c", HOT, preexec_fn=lambda: os.symlink(target, f"/tmp/perf-{os.getpid()}.map")
        )
        perf_map = Path(f"/tmp/perf-{process.pid}.map")
        self.addCleanup(perf_map.unlink)
        self.assertEqual(self.finish(process).stdout, PRINTED)
        self.assertEqual((perf_map.is_symlink(), target.read_text()), (False, "kept"))

    def test_wrong_words(self) -> None:
        for words, wrong in ("fast", "fast"), ("eager,", ""), ("eager,exits", "exits"), ("Eager", "Eager"):
            self.assert_refused(f"dump-exits or perf-map, not '{wrong}'", "--jit", words, "-c", "")
        for seed in "", "0", "-1", "1x", "4294967296":
            self.assert_refused(f"to 4294967295 after exits=, not '{seed}'", "--jit", f"exits={seed}", "-c", "")

    def test_words_for_single_runs(self) -> None:
        jobs = self.write("jobs.jsonl", to_lines([{"code": ""}]))
        for word in "dump-graphs", "dump-code", "dump-exits", "perf-map":
            self.assert_refused(f"--jit {word} is only for a single run", "batch", jobs, "--jit", word)
        self.assert_refused("--jit perf-map is only for a single run", "explain", "--jit", "perf-map", "-c", "")
