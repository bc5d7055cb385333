"""`fathom eval`, on EvalPlus's own format."""

from collections.abc import Sequence
from typing import Any

from batch_harness import Record
from eval_harness import ARGUMENTS, EvalTest


def problem(
    solution: str,
    base: Sequence[Any] = (1,),
    plus: Sequence[Any] = (),
    name: str = "f",
    task: str = "HumanEval/0",
    atol: float = 0,
) -> Record:
    """Of a function of `x`, which a completion follows with an expression."""
    return {
        "task_id": task,
        "prompt": f"def {name}(x):\n return ",
        "entry_point": name,
        "canonical_solution": solution,
        "base_input": [[value] for value in base],
        "plus_input": [[value] for value in plus],
        "atol": atol,
    }


class EvalPlusTest(EvalTest):
    def test_scores_and_results(self) -> None:
        samples = ("abs(x)\nif __name__ == '__main__': 1 / 0", "x", "(x,)", "x // (x > 0)")
        options = ("-k", "1,4")
        right, plus, base, raising = self.score(problem("abs(x)", [1, 2], [3, -4, -5]), *samples, options=options)
        scores = "base pass@1: 0.7500\nbase pass@4: 1.0000\nplus pass@1: 0.2500\nplus pass@4: 1.0000\n"
        self.assertEqual(self.scores, scores)
        self.assertEqual((right["result"], right["passed"], right["base_passed"]), ("passed", True, True))
        self.assertEqual((plus["passed"], plus["base_passed"], plus["status"]), (False, True, "ok"))
        self.assertEqual(plus["result"], "failed: For the plus input [-4], expected 4 but got -4")
        self.assertEqual(base["failed_call"], {"suite": "base", "input": "[1]", "expected": "1", "actual": "(1,)"})
        self.assertEqual(raising["failed_call"], {"suite": "plus", "input": "[-4]"})
        self.assertEqual((raising["exception"]["type"], raising["exception"]["line"]), ("ZeroDivisionError", 2))

        self.results.write_bytes(self.results.read_bytes()[:-30])
        self.assertEqual(self.command(*ARGUMENTS, *options, "--resume").stdout.decode(), scores)
        self.prepare([problem("abs(x)", [1, 2], [3])], [{"task_id": "HumanEval/0", "completion": samples[0]}])
        self.assert_no_score("can't resume", "--resume")

    def test_the_first_failure_is_reported(self) -> None:
        (result,) = self.score(problem("x", [1, 2, 0]), "2 // x // 2")
        self.assertEqual((result["failed_call"]["input"], result["status"]), ("[2]", "ok"))
        self.assertNotIn("exception", result)

    def test_samples_that_fail_by_themselves(self) -> None:
        samples = ("x +", "x\ndel f", "exit()", "__import__('absent')", "__import__('unittest.mock').mock.ANY")
        results = self.score(problem("x", [1, 2]), *samples)
        self.assertEqual([result["passed"] for result in results], [False] * 5)
        self.assertEqual([result["exception"]["type"] for result in results[:2]], ["SyntaxError", "NameError"])
        self.assertEqual(results[3]["missing_module"], "absent")

    def test_equality_is_pythons(self) -> None:
        self.assert_verdicts(
            problem("[x, {1: 2, 3: 4}, {0, 8}]"),
            passing=["[True, {3: 4.0, 1: 2}, {8, 0}]"],
            failing=["(x, {1: 2, 3: 4}, {0, 8})", "[x, {1: 2, 3: 4}, [0, 8]]"],
        )

    def test_tolerances(self) -> None:
        self.assert_verdicts(problem("x / 2"), ["0.5 + 9e-7"], ["0.5 + 2e-6", "[0.5]", "float('nan')"])
        self.assert_verdicts(problem("1e9"), ["1e9 + 99", "10**9"], ["1e9 + 102", "10**9 + 1"])
        self.assert_verdicts(problem("float('inf')"), ["1e999"], ["1.0", "-1e999"])
        self.assert_verdicts(problem("(0.5, 1.5)"), ["(0.5, 1.5 + 1e-7)"], ["[0.5, 1.5]", "(0.5,)", "(0.5, '1.5')"])
        self.assert_verdicts(problem("[[x, 0.5]]", atol=0.01), ["[(1.005, 0.5)]"], ["[[1.02, 0.5]]", "[[1]]"])
        # A list of mixed numbers has a tolerance only after floats were expected.
        self.assert_verdicts(problem("[x, 0.5]", [1, 1.0]), [], ["[x, 0.5 + 1e-9]"])
        self.assert_verdicts(problem("[x, 0.5]", [1.0, 1]), ["[x, 0.5 + 1e-9]"], [])

    def test_large_values(self) -> None:
        self.assert_verdicts(
            problem("list(range(x))", [50_000, 60_000]),
            passing=["[*range(x)]", "[float(n) for n in range(x)]"],
            failing=["[*range(x - 1), 0]", "tuple(range(x))", "[]"],
        )
        self.assert_verdicts(problem("[0.5] * x", [50_000]), ["[0.5 + 1e-9] * x"], ["[0.5] * (x - 1) + [0.6]"])
        self.assert_verdicts(problem("7**x", [50_000]), ["7**x"], ["7**x + 1"])
        (result,) = self.score(problem("x * 50_000", ["ab" * 500]), "x")
        self.assertLess(len(result["result"]), 1000)

    def test_special_oracles(self) -> None:
        def mbpp(name: str, solution: str, base: Sequence[Any] = (1,)) -> Record:
            return problem(solution, base, name=name, task="Mbpp/1")

        self.assert_verdicts(problem("2.0", [[-4, 0, 1]], name="find_zero", atol=1e-4), ["-2"], ["1.9", "None"])
        self.assert_verdicts(mbpp("Diff", "[1, 9]"), ["(9, 1, 1)", "iter([9, 1])"], ["[1]", "None"])
        self.assert_verdicts(problem("[1, 9]", name="Diff"), [], ["[9, 1]"])
        matching = mbpp("check_str", "__import__('re').match('a', x)", ["a", "b"])
        self.assert_verdicts(matching, ["x == 'a'", "'yes' if x == 'a' else None"], ["True", "int(x == 'a')"])
        self.assert_verdicts(mbpp("sum_div", "5"), ["0", "5"], ["1"])
        self.assert_verdicts(mbpp("are_equivalent", "True"), ["False"], ["1 / 0"])
        for name, arguments, other in (("surface_Area", [6, 4], 96), ("digit_distance_nums", [19, 5], 5)):
            two = mbpp(name, "-1") | {"prompt": f"def {name}(x, y):\n return ", "base_input": [arguments]}
            self.assert_verdicts(two, ["-1", str(other)], [str(other + 1)])

    def test_mbpp_inputs_get_their_types(self) -> None:
        for number, given, restored in (
            (2, [1, [2]], "(1, [2])"),
            (63, [[1], [2]], "[(1,), (2,)]"),
            (115, [[1], []], "[{1}, {}]"),
            (252, "1+2j", "(1+2j)"),
            (580, [1, [2, [3]]], "(1, (2, (3,)))"),
            (722, {"$tuple": [1]}, "{'$tuple': (1,)}"),
            (3, {"$tuple": [1]}, "{'$tuple': [1]}"),
        ):
            task: Record = problem("repr(x)", [given], task=f"Mbpp/{number}") | {"plus_input": {}}
            self.assert_verdicts(task, [repr(restored)], ["''"])

    def test_each_call_has_its_own_time(self) -> None:
        sleep = "__import__('time').sleep"
        task = problem(f"{sleep}(x)", [0.4, 0])
        samples = (f"{sleep}(3 * x)", f"{sleep}(0 if x else 1.2)", f"{sleep}(99)")
        self.assertEqual([each["result"] for each in self.score(task, *samples)], ["passed", "timed out", "timed out"])
        (result,) = self.score(task, f"{sleep}(x)", options=["--time-limit", "0.1"])
        self.assertEqual((result["status"], result["failed_call"]["input"]), ("time_limit", "[0.4]"))

    def test_problems_that_cannot_be_judged(self) -> None:
        for complaint, task in (
            ("fails on the input [0]: ZeroDivisionError", problem("1 // x", [1], [0])),
            ("can't be compared", problem("iter([x])")),
            ("--python", problem("x\nimport absent")),
            ("--python", problem("__import__('absent')")),
            ("'base_input' is empty", problem("x", [])),
            ("lists of arguments", problem("x") | {"plus_input": [1]}),
        ):
            self.prepare([task], [{"task_id": "HumanEval/0", "completion": "x"}])
            self.assert_no_score(complaint, "--overwrite")
            self.assert_no_score(complaint, "--resume")
