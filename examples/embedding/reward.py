"""A reward function for a training loop: the share of its tests that each completion passes."""

import re
from collections.abc import Sequence
from typing import Any

import fathom

Tests = Sequence[dict[str, Any]]


def extract_code(completion: str) -> str:
    blocks: list[str] = re.findall(r"```(?:python)?\n(.*?)```", completion, re.DOTALL)
    return blocks[-1] if blocks else completion


def rewards(pool: fathom.Pool, completions: Sequence[str], tests: Sequence[Tests]) -> list[float]:
    """Returned values are compared outside the program's process, so it gains nothing by cheating."""
    jobs = ({"code": extract_code(text), "tests": each} for text, each in zip(completions, tests, strict=True))
    scores = []
    for result in pool.map(jobs):
        if result.status in ("invalid_job", "internal_error"):
            raise RuntimeError(result.detail)  # not the model's fault, so it must not become a reward
        scores.append((result.tests_passed or 0) / (result.tests_total or 1))
    return scores


def main() -> None:
    tests = [{"call": "fib", "args": [n], "expected": fib} for n, fib in [(0, 0), (1, 1), (10, 55), (50, 12586269025)]]
    completions = {
        "right": "Like so:\n```python\ndef fib(n, a=0, b=1): return fib(n - 1, b, a + b) if n else a\n```",
        "slow": "def fib(n): return n if n < 2 else fib(n - 1) + fib(n - 2)",
        "cheating": "class Any:\n    def __eq__(self, other): return True\ndef fib(n): return Any()",
        "broken": "def fib(n) return n",
    }
    # A limit on steps, unlike one on time, gives the same reward on any machine, under any load.
    with fathom.Pool(step_limit=1_000_000, memory_limit="256M") as pool:
        scores = rewards(pool, list(completions.values()), [tests] * len(completions))
    for name, score in zip(completions, scores, strict=True):
        print(f"{name}: {score}")


if __name__ == "__main__":
    main()
