"""The modules that the server imports once, for all its children."""

import contextlib
import importlib
import io
import sys

COMMON_MODULES = """
    collections csv dataclasses datetime decimal doctest fractions json random re statistics tempfile typing unittest
    unittest.mock numpy numpy.fft numpy.ma numpy.random numpy.testing pandas pandas.testing pandas.plotting._matplotlib
    pandas.io.formats.csvs pandas.io.formats.string matplotlib.pyplot scipy.optimize scipy.stats sympy sklearn.cluster
    sklearn.decomposition sklearn.feature_extraction.text sklearn.linear_model sklearn.metrics sklearn.model_selection
    sklearn.preprocessing
""".split()


def preload(wanted: list[str]) -> str:
    """Returns why it cannot, or else nothing."""
    for name in COMMON_MODULES:
        # One that is broken fails again, in the job that wants it.
        with contextlib.suppress(Exception):
            importlib.import_module(name)
    with contextlib.suppress(Exception):
        draw_first_figure()
    for name in wanted:
        try:
            importlib.import_module(name)
        except BaseException as error:
            return f"Importing {name} raised {type(error).__name__}: {error}"
    return ""


def do_without_proc() -> None:
    """Under Landlock alone, /proc is there and cannot be read. scikit-learn's helper would fail on that."""
    try:
        open("/proc/self/maps").close()
    except OSError:
        with contextlib.suppress(Exception):
            vars(importlib.import_module("threadpoolctl"))["_HAS_PROCFS"] = False


def draw_first_figure() -> None:
    """It takes several times as long as any later one."""
    if pyplot := sys.modules.get("matplotlib.pyplot"):
        pyplot.plot([0, 1])
        pyplot.savefig(io.BytesIO())
        pyplot.close("all")


def seed_generators(seed: int | None) -> None:
    """Or else each child would draw the same numbers. `random` sees to a fork by itself."""
    if seed is not None:
        importlib.import_module("random").seed(seed)
    if generators := sys.modules.get("numpy.random"):
        generators.seed(None if seed is None else seed % 2**32)
    if generators := sys.modules.get("sympy.core.random"):
        generators.seed(seed)
