"""Small random programs. The same kind and seed give the same program, which runs after prelude.py."""

import random
from collections.abc import Callable

from program_generator import caches, classes, control, expressions, generators, hostile, library, long_texts, sites

# CPython's output is the reference for these.
COMPARED: dict[str, Callable[[random.Random], str]] = {
    "expressions": expressions.well_typed,
    "misuse": expressions.ill_typed,
    "control": control.program,
    "classes": classes.program,
    "generators": generators.program,
    "sites": sites.program,
    "library": library.program,
    "long_texts": long_texts.program,
}
# What these print is unspecified, and some crash CPython. They need only end with a verdict.
UNSPECIFIED: dict[str, Callable[[random.Random], str]] = {
    "mutation": hostile.mutation,
    "natives": hostile.natives,
    "caches": caches.program,
}
KINDS = COMPARED | UNSPECIFIED


def generate(kind: str, seed: int) -> str:
    return KINDS[kind](random.Random(f"{kind} {seed}"))
