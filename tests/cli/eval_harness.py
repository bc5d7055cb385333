"""What the tests of `fathom eval` share."""

from collections.abc import Sequence
from pathlib import Path

from batch_harness import BatchTest, Record, from_lines, to_lines

ARGUMENTS = ("eval", "--problems", "problems", "samples")


class EvalTest(BatchTest):
    @property
    def results(self) -> Path:
        return self.folder / "samples_results.jsonl"

    def prepare(self, problems: list[Record], samples: list[Record]) -> None:
        self.write("problems", to_lines(problems))
        self.write("samples", to_lines(samples))

    def score(self, problem: Record, *completions: str, options: Sequence[str] = ()) -> list[Record]:
        self.prepare([problem], [{"task_id": problem["task_id"], "completion": text} for text in completions])
        done = self.command(*ARGUMENTS, "-j2", "--overwrite", *options)
        self.assertEqual(done.returncode, 0, done.stderr)
        self.scores = done.stdout.decode()
        return from_lines(self.results.read_bytes())

    def assert_verdicts(self, problem: Record, passing: list[str], failing: list[str]) -> None:
        for result in self.score(problem, *passing, *failing):
            self.assertEqual(result["passed"], result["completion"] in passing, result)

    def assert_no_score(self, complaint: str, *options: str) -> None:
        done = self.command(*ARGUMENTS, *options)
        self.assertEqual((done.returncode, done.stdout), (2, b""), done.stderr)
        self.assertIn(complaint, done.stderr.decode())
