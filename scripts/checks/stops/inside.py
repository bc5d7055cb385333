"""The part of scripts/checks/check_stops that runs in a session."""

import sys
import time
import types
from typing import Any

NATIVE_METHODS = (
    types.BuiltinFunctionType,
    types.ClassMethodDescriptorType,
    types.MethodDescriptorType,
    types.WrapperDescriptorType,
)
names: dict[str, Any] = {"__name__": "cases"}
slow: list[int] = []
current = 0


def methods_of(owner: type) -> list[str]:
    return [
        name
        for name, value in vars(owner).items()
        if isinstance(value.__func__ if isinstance(value, staticmethod) else value, NATIVE_METHODS)
    ]


def all_methods_of(value: object) -> list[str]:
    return sorted({name for owner in type(value).__mro__[:-1] for name in methods_of(owner)})


def list_callables(samples: list[str]) -> list[str]:
    """An expression for each native function, class and method. One without a sample is called through its class."""
    found = []
    for module in sys.builtin_module_names:
        names[module] = __import__(module)
        for name, value in vars(names[module]).items():
            if isinstance(value, (type, types.BuiltinFunctionType)):
                found.append(f"{module}.{name}")
    instances = {sample: eval(sample, names) for sample in samples}
    classes: list[type] = [object]
    for owner in classes:
        classes += [each for each in type.__subclasses__(owner) if each not in classes]
        receivers = [sample for sample, value in instances.items() if type(value) is owner]
        receivers = receivers or [sample for sample, value in instances.items() if owner in type(value).__mro__][:1]
        label = f"{owner.__module__}.{owner.__qualname__}"
        names.setdefault("classes", {})[label] = owner
        found += [
            f"{f'({receiver})' if receivers else receiver}.{name}"
            for receiver in receivers or [f"classes[{label!r}]"]
            for name in methods_of(owner)
        ]
    return found


def size_of(value: Any) -> int:
    return len(value) if hasattr(value, "__len__") and not isinstance(value, range) else 0


def renew(recipe: str) -> None:
    """Makes the huge value, unless it is still as it was made."""
    huge = names.get("huge")
    try:
        if hasattr(huge, "seek"):
            names["huge"].seek(0)
        if names.get("made") == (recipe, size_of(huge)):
            return
    except (TypeError, ValueError):
        pass
    names["made"] = names["huge"] = huge = None
    names["huge"] = eval(recipe, names)
    names["made"] = recipe, size_of(names["huge"])


def attempt(case: str) -> None:
    try:
        exec(case, names)
    except BaseException:
        pass
    names.pop("result", None)


def screen(recipe: str, cases: list[str], seconds: float) -> None:
    """Notes the cases that take long. After a stop, `current` is the one that was running."""
    global current
    for current in range(len(cases)):
        renew(recipe)
        started = time.perf_counter()
        attempt(cases[current])
        if time.perf_counter() - started > seconds:
            slow.append(current)
