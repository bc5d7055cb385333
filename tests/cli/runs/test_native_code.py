"""What must stay true once code is compiled."""

import ast
import platform
import unittest

from harness import FathomTest

LOOP = """
def step(total, turn):
    return (total * 31 + turn) % 1000003

def main():
    total = turn = 0
    while turn < {turns}:
        total = step(total, turn)
        turn += 1
    print(total)

main()
"""


@unittest.skipUnless(platform.machine() == "x86_64", "other processors only interpret")
class NativeCodeTest(FathomTest):
    def compiled(self, program: str, *options: str) -> list[str]:
        lines = self.fathom("--jit", "dump-exits", *options, "-c", program).stderr.splitlines()
        return [line.split()[1] for line in lines if line.startswith("compiled ")]

    def test_only_hot_code_is_compiled(self) -> None:
        self.assertIn("main:7", self.compiled(LOOP.format(turns=300_000)))
        self.assertEqual(self.compiled(LOOP.format(turns=10_000)), [])
        self.assertEqual(self.compiled(LOOP.format(turns=300_000), "--no-jit"), [])

    def test_compiling_repeats_exactly(self) -> None:
        program = "print(sum(len(str(number)) * number % 7 for number in range(300_000)))"
        self.assertNotEqual(self.compiled(program), [])
        self.assertEqual(self.compiled(program), self.compiled(program, "--time-limit", "50"))

    def test_a_time_limit_stops_a_loop_that_calls_nothing(self) -> None:
        run = self.fathom("--time-limit", "0.2", "-c", "turn = 0\nwhile True: turn ^= 1")
        self.assertEqual(run.report["status"], "time_limit")
        self.assertIn("at line 2", run.stderr)

    def test_a_step_limit_falls_in_the_same_place(self) -> None:
        for limit in (300_000, 300_001, 300_002):
            arguments = ("--step-limit", str(limit), "-c", LOOP.format(turns=10**9))
            compiled, interpreted = self.fathom(*arguments), self.fathom("--no-jit", *arguments)
            self.assertEqual((compiled.report["status"], compiled.stderr), ("step_limit", interpreted.stderr))
            self.assertEqual(compiled.report["steps"], interpreted.report["steps"])

    def test_a_memory_limit_stops_a_loop_that_only_allocates(self) -> None:
        run = self.fathom("--memory-limit", "40M", "-c", "chain = None\nwhile True: chain = (chain, [1.5])")
        self.assertEqual(run.report["status"], "memory_limit")

    def test_code_that_keeps_changing_is_compiled_a_bounded_number_of_times(self) -> None:
        program = """
class Box:
    pass
box, total = Box(), 0
for turn in range(3000):
    Box.value = lambda self, turn=turn: turn
    for _ in range(300):
        total += box.value()
print(total)
"""
        self.assertEqual(self.output("-c", program), str(300 * sum(range(3000))))
        self.assertLess(len(self.compiled(program)), 60)

    def test_compiled_code_keeps_nothing_alive(self) -> None:
        program = """
import gc, weakref
def make():
    class Local:
        def get(self):
            return 1
    return Local
def use(kind):
    return sum(kind().get() for _ in range(200_000))
kind = make()
use(kind)
reference = weakref.ref(kind)
del kind
gc.collect()
print(reference(), use(make()))
"""
        self.assertEqual(self.output("-c", program), "None 200000")

    def test_late_finalizers_run_at_the_same_points(self) -> None:
        # The mortal that lives on uses up the budget of the watch, and the pairs set the pace of collections.
        program = """
class Mortal:
    def __del__(self):
        deaths.append(turn)
def divide(turn):
    return turn // 7, turn % 7
deaths, kept, total = [], Mortal(), 0
for turn in range(1_500_000):
    whole, rest = divide(turn)
    total += len([whole, rest])
    if turn % 9001 == 0:
        mortal = Mortal()
print(len(deaths), deaths)
"""
        interpreted = self.fathom("--no-jit", "-c", program)
        deaths = ast.literal_eval(interpreted.stdout.split(" ", 1)[1])
        self.assertTrue(any(turn % 9001 != 0 for turn in deaths), "none was late")
        for mode in ([], ["--jit=eager"], ["--jit=eager,exits=1"]):
            compiled = self.fathom(*mode, "-c", program)
            self.assertEqual(compiled.stdout, interpreted.stdout)
            self.assertEqual(compiled.report["steps"], interpreted.report["steps"])

    def test_steps_of_a_cache_do_not_depend_on_where_its_keys_lie(self) -> None:
        # -1 and -2 have one hash, and the owner's is its address.
        program = """
import functools
class Owner:
    pass
@functools.cache
def weigh(owner, first, second):
    return 1
owners = [Owner() for _ in range(40)]
for count in range(2, 40):
    for number in range(count):
        weigh(owners[{choice}], number // 2, number % 2 - 2)
    weigh(owners[{choice}], 0, -1)
    weigh(owners[{choice}], 1, -1)
"""
        counts = {self.fathom("-c", program.format(choice=choice)).report["steps"] for choice in range(40)}
        self.assertEqual(len(counts), 1)

    def test_finished_generators_cost_nothing_at_exit(self) -> None:
        program = """
import gc
def guarded():
    try:
        yield
    finally:
        pass
generators = [guarded() for _ in range(50)]
for each in generators:
    list(each)
kept = generators[1], generators[{other}]
generators = None
gc.collect()
"""
        few, more = (self.fathom("-c", program.format(other=other)).report["steps"] for other in (1, 2))
        self.assertEqual(few, more)

    def test_a_tracer_sees_a_loop_that_was_compiled(self) -> None:
        program = """
import sys
lines = []
def trace(frame, event, argument):
    lines.append(frame.f_lineno)
    return trace
def main():
    for turn in range(200_000):
        sys.settrace(trace if turn == 199_998 else sys.gettrace())
        sys._getframe().f_trace = sys.gettrace()
main()
print(lines)
"""
        self.assertEqual(self.output("-c", program), self.output("--no-jit", "-c", program))
        self.assertIn("9, 10", self.output("-c", program))

    def test_depth_costs_no_more_memory(self) -> None:
        program = "import sys\nsys.setrecursionlimit(10**7)\ndef f(n): return n and f(n - 1) + 1\nprint(f(2_000_000))"
        compiled, interpreted = self.fathom("-c", program), self.fathom("--no-jit", "-c", program)
        self.assertEqual(compiled.stdout, "2000000\n")
        self.assertLess(compiled.report["peak_memory"], interpreted.report["peak_memory"] + 2_000_000)
