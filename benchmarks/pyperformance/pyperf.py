"""A stand-in for pyperf, which runs one benchmark of a script a fixed number of times, in this process.

It measures nothing: scripts/speed/benchmark_pyperformance takes the CPU time of the whole process.
"""

import argparse
import os
import sys
from time import perf_counter as perf_counter

_chosen = None
_loops = 0
_has_run = False


def python_implementation():
    return sys.implementation.name


def _turns(name):
    """The number of loops that the benchmark of this name gets."""
    global _has_run
    if _chosen not in (None, name):
        return 0
    _has_run = True
    return _loops


class Runner:
    def __init__(self, **settings):
        self.argparser = argparse.ArgumentParser()
        self.metadata = {}
        self.args = None

    def parse_args(self):
        self.args = self.argparser.parse_args()
        return self.args

    def bench_func(self, name, function, *arguments, **settings):
        for _ in range(_turns(name)):
            function(*arguments)

    def bench_time_func(self, name, function, *arguments, **settings):
        if loops := _turns(name):
            function(loops, *arguments)

    def bench_async_func(self, name, function, *arguments, **settings):
        import asyncio

        async def repeat():
            for _ in range(_turns(name)):
                await function(*arguments)

        asyncio.run(repeat())


def run(folder, arguments, chosen, loops):
    """Runs the script in `folder` as the main module. `chosen` names one of its benchmarks, or is None for all."""
    global _chosen, _loops
    _chosen, _loops = chosen, loops
    script = os.path.join(folder, "run_benchmark.py")
    sys.argv = [script, *arguments]
    sys.path.insert(0, folder)
    namespace = vars(sys.modules["__main__"])
    namespace["__file__"] = script
    with open(script, "rb") as source:
        code = compile(source.read(), script, "exec")
    exec(code, namespace)
    if not _has_run:
        sys.exit(f"{script} has no benchmark called {chosen}")
