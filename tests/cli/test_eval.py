"""`fathom eval`."""

import json

from batch_harness import BatchTest, Record, from_lines, to_lines

PROBLEMS: list[Record] = [
    {
        "task_id": f"Task/{n}",
        "prompt": "def f():\n",
        "entry_point": "f",
        "test": f"def check(g):\n assert g() == {n}, 'no'",
    }
    for n in range(2)
]
MBPP: Record = {"task_id": 2, "text": "", "test_setup_code": "a = f(1)", "test_list": ["assert a == 2"]}
ARGUMENTS = ("eval", "--problems", "problems", "samples")


class EvalTest(BatchTest):
    def prepare(self, problems: list[Record], samples: list[Record]) -> None:
        self.write("problems", to_lines(problems))
        self.write("samples", to_lines(samples))

    def test_scores_and_results(self) -> None:
        bodies = [
            (0, "return 0"),
            (0, "return 9"),
            (0, "import numpy"),
            (1, "while True: pass"),
            (1, "raise SystemExit"),
        ]
        samples: list[Record] = [{"task_id": f"Task/{n}", "completion": " " + body, "extra": n} for n, body in bodies]
        samples.append({"task_id": "Task/0", "solution": "def f(): return 0\nif __name__ == '__main__': 1 / 0"})
        self.prepare(PROBLEMS, samples)
        options = ("-k", "1,2,3", "--time-limit", "0.2")
        done = self.command(*ARGUMENTS, *options)
        self.assertEqual(done.stdout, b"pass@1: 0.2500\npass@2: 0.4167\n")
        self.assertIn(b"pass@3 is left out", done.stderr)
        self.assertIn(b"numpy (1)", done.stderr)
        path = self.folder / "samples_results.jsonl"
        results = from_lines(path.read_bytes())
        self.assertEqual([result["passed"] for result in results], [True, False, False, False, False, True])
        self.assertEqual([results[index]["result"] for index in (0, 1, 3)], ["passed", "failed: no", "timed out"])
        self.assertEqual(results[3]["extra"], 1)

        self.assert_refused("exists", *ARGUMENTS)
        path.write_bytes(path.read_bytes()[:-30])
        self.assertEqual(self.command(*ARGUMENTS, *options, "--resume").stdout, done.stdout)

    def test_mbpp_names(self) -> None:
        self.prepare([MBPP], [{"task_id": name, "completion": "def f(n): return n + 1"} for name in (2, "2", "Mbpp/2")])
        self.assertEqual(self.command(*ARGUMENTS, "-k3").stdout, b"pass@3: 1.0000\n")
        self.write("problems", json.dumps([MBPP], indent=1))
        self.assertEqual(self.command(*ARGUMENTS, "-k3", "--overwrite").stdout, b"pass@3: 1.0000\n")

    def test_refusals(self) -> None:
        sample = {"task_id": "Task/0", "completion": " return 0"}
        self.prepare([PROBLEMS[0] | {"plus_input": []}], [sample])
        self.assert_refused("EvalPlus", *ARGUMENTS)
        self.prepare(PROBLEMS, [sample, {"task_id": "Task/7", "completion": ""}])
        self.assert_refused("line 2", *ARGUMENTS)
        self.prepare(PROBLEMS, [{"task_id": "Task/0"}])
        self.assert_refused("'completion' is missing", *ARGUMENTS)
        self.prepare(PROBLEMS, [sample])
        self.assert_refused("Task/1", *ARGUMENTS)
        self.assertEqual(self.command(*ARGUMENTS, "--ignore-incomplete").stdout, b"pass@1: 1.0000\n")
