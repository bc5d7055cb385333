"""`call` tests: keywords, arguments that change, linked structures, and many calls in one process."""

from typing import Any

from batch_harness import BatchTest, Record

LIST_NODE = "class ListNode:\n def __init__(self, val=0, next=None): self.val, self.next = val, next\n"
REVERSE = """
def reverse(head{}){}:
    done = None
    while head: head.next, done, head = done, head, head.next
    return done
"""


class CallsTest(BatchTest):
    def values(self, code: str, *tests: Record, **keys: Any) -> list[Any]:
        result = self.job(code, tests=tests, **keys)
        self.assertEqual(result["status"], "ok", result)
        return [test["value"] for test in result["tests"]]

    def assert_invalid(self, complaint: str, test: Record, **keys: Any) -> None:
        result = self.job("", tests=[test], **keys)
        self.assertEqual(result["status"], "invalid_job")
        self.assertIn(complaint, result["detail"])

    def test_keywords_and_special_numbers(self) -> None:
        tests: list[Record] = [
            {"call": "f", "args": [1], "kwargs": {"b": {"$tuple": 1}}},
            {"call": "f", "args_literal": "-inf, nan", "kwargs_literal": "{'b': (float('inf'),)}"},
        ]
        self.assertEqual(
            self.values("def f(*a, **k): return repr((a, k))", *tests),
            ["((1,), {'b': {'$tuple': 1}})", "((-inf, nan), {'b': (inf,)})"],
        )

    def test_each_tag_reaches_the_result_and_the_checker(self) -> None:
        imports = "from decimal import Decimal\nfrom fractions import Fraction\n"
        value = "[(1,), {2}, {3: {'$set': []}}, b'\\xff', 1j, Fraction(1, 4), Decimal('0.5')]"
        checker = f"""{imports}
def check(arguments, value, expected):
    return arguments == [{{'$tuple': [1]}}] and repr(value[:-1]) == repr({value}) and type(value[-1]) is object
"""
        test = {"call": "f", "args": [{"$tuple": [1]}]}
        result = self.job(f"{imports}def f(_): return [*{value}, range(1)]", tests=[test], checker=checker)
        self.assertTrue(result["passed"], result)
        shown = [[1], [2], {"3": {"$set": []}}, "ff", [0.0, 1.0], 0.25, 0.5, "<range>"]
        self.assertEqual(result["tests"][0]["value"], shown)

    def test_argument_that_changed(self) -> None:
        tests: list[Record] = [
            {"call": "f", "args": [0, [2, 1]], "result_arg": 1},
            {"call": "f", "args": [0], "kwargs": {"items": [4, 3]}, "result_arg": "items"},
        ]
        self.assertEqual(self.values("def f(_, items): items.sort()", *tests), [[1, 2], [3, 4]])

    def test_linked_lists(self) -> None:
        tests = [{"call": "reverse", "args": [values]} for values in ([1, 2, 3], [])]
        annotated = REVERSE.format(": 'ListNode | None'", " -> 'ListNode | None'")
        for code in (LIST_NODE + annotated, annotated):
            self.assertEqual(self.values(code, *tests), [[3, 2, 1], []])
        named = [test | {"arg_types": ["linked_list"], "result_type": "linked_list"} for test in tests]
        self.assertEqual(self.values(REVERSE.format("", ""), *named), [[3, 2, 1], []])
        many = "def f(lists: list[ListNode]): return [each and each.val for each in lists]"
        self.assertEqual(self.values(many, {"call": "f", "args": [[[1], [], [2, 3]]]}), [[1, None, 2]])
        ring = self.job("def f():\n a = ListNode(); a.next = a; return a", tests=[{"call": "f"}])
        self.assertIn("cycle", ring["exception"]["message"])

    def test_trees(self) -> None:
        code = """class Solution:
    def mirror(self, root: TreeNode) -> TreeNode:
        return root and TreeNode(root.val, self.mirror(root.right), self.mirror(root.left))"""
        tests = [{"call": "Solution.mirror", "args": [tree]} for tree in ([1, None, 2, 3], [1, 2, 3, 4], [])]
        self.assertEqual(self.values(code, *tests), [[1, 2, None, None, 3], [1, 3, 2, None, None, None, 4], []])

    def test_fractions_and_decimals(self) -> None:
        code = "from fractions import *; from decimal import *\ndef f(): return [Fraction(4, 2), Decimal('0.1')]"
        result = self.job(code, tests=[{"call": "f", "expected": each} for each in ([2, 0.1], [2, 0.2])])
        self.assertEqual([test["passed"] for test in result["tests"]], [True, False])
        checker = "def check(input, output, expected): return repr(output) == \"[Fraction(2, 1), Decimal('0.1')]\""
        self.assertTrue(self.job(code, tests=[{"call": "f"}], checker=checker)["passed"])

    def test_thousands_of_calls_share_a_process(self) -> None:
        tests = [{"call": "f", "args_literal": f"({n},)", "expected": n + 1} for n in range(3000)]
        code = "seen = []\ndef f(n):\n seen.append(n)\n return len(seen)"
        self.assertEqual(self.job(code, tests=tests, same_process=True)["tests_passed"], 3000)

    def test_each_call_has_its_own_ending(self) -> None:
        actions = ["print('a')", "1 / 0", "while True: pass", "exit(3)", "print('b' * 999)", "print('c' * 2000)", "0"]
        tests = [{"call": "f", "args": [action], "expected": None} for action in actions]
        keys = {"tests": tests, "same_process": True, "limits": {"steps": 100_000, "output": 1500}}
        results = self.job("def f(action): exec(action)", **keys)["tests"]
        self.assertEqual(
            [test["status"] for test in results], ["ok", "exception", "step_limit", "exit", "ok", "output_limit", "ok"]
        )
        self.assertEqual([test["stdout"] for test in results[:3]], ["a\n", "", ""])
        self.assertEqual(
            results[1]["exception"], {"type": "ZeroDivisionError", "message": "division by zero", "line": 1}
        )
        self.assertNotIn("_fathom", results[1]["stderr"])
        stopped = self.job("def f(action): exec(action)", **keys, stop_on_failure=True)["tests"]
        self.assertEqual([test["status"] for test in stopped[:3]], ["ok", "exception", "skipped"])

    def test_limits_start_anew_for_each_call(self) -> None:
        code = "def f():\n for _ in range(6000): pass\n print('x' * 600)"
        limits = {"steps": 10_000, "output": 1000}
        self.assertTrue(self.job(code, tests=[{"call": "f"}] * 9, same_process=True, limits=limits)["passed"])

    def test_program_that_fails_fails_every_call(self) -> None:
        result = self.job("1 / 0", tests=[{"call": "f"}] * 3, same_process=True)
        self.assertEqual([test["exception"]["type"] for test in result["tests"]], ["ZeroDivisionError"] * 3)

    def test_no_node_is_also_none(self) -> None:
        tests: list[Record] = [{"call": "f", "expected": None}, {"call": "f", "expected": []}]
        self.assertTrue(self.job("def f() -> 'TreeNode | None': pass", tests=tests)["passed"])

    def test_the_caller_is_out_of_reach(self) -> None:
        code = """import sys
def f():
    caller = sys._getframe(1)
    classes = [c for c in object.__subclasses__() if c.__name__ == "Calls"]
    return [dict(caller.f_locals), list(caller.f_globals), classes]"""
        self.assertEqual(self.values(code, {"call": "f"}), [[{}, [], []]])

    def test_mistakes(self) -> None:
        self.assert_invalid("linked_list", {"call": "f", "arg_types": ["graph"]})
        self.assert_invalid("past the last", {"call": "f", "args": [1], "result_arg": 1})
        self.assert_invalid("kwargs_literal", {"call": "f", "kwargs_literal": "{1: 2}"})
        self.assert_invalid("same_process", {"code": "pass"}, same_process=True)
        self.assert_invalid("any program would pass", {"stdin": "", "expected_stdout": None})
        self.assert_invalid("any program would pass", {"code": None})
        self.assert_invalid("any program would pass", {"call": "f", "expected_stdout": None})
