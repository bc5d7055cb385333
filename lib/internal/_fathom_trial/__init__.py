"""What follows a program in a batch: calls of its functions, or a test that is code. Fathom and CPython both run this.

An engine calls `begin`, and then runs the prelude, `before_program`, the program, `after_program` and `run`. It gives
the object that engine.py describes. The package needs Python 3.10, and imports only what is built in, so that a job's
files cannot stand in for any of it.
"""

from __future__ import annotations

import builtins
import sys

from _fathom_trial.calls import Calls
from _fathom_trial.names import FunctionType
from _fathom_trial.referee import Referee
from _fathom_trial.values import read_plain

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from types import ModuleType
    from typing import Any

    from _fathom_trial.engine import Engine


def begin(plan: list[str], module: ModuleType, engine: Engine) -> Calls | Referee:
    settings = read_plain(plan[0])
    return (Calls if settings["kind"] == "calls" else Referee)(settings, plan[1:], module, engine)


def prepare(value: Any) -> None:
    """Fathom decodes a function when it is first called, or asked for its constants."""
    if type(value) is FunctionType:
        prepare(value.__code__)
    elif type(value) is type and value.__module__.startswith(__name__):
        for member in vars(value).values():
            prepare(member)
    elif type(value) is type(prepare.__code__):
        for constant in value.co_consts:
            prepare(constant)


def withdraw(is_before_forks: bool = False) -> Callable[[list[str], ModuleType, Engine], Calls | Referee]:
    """Take the package out of a program's reach, with built-ins of its own."""
    for name in [name for name in sys.modules if name.partition(".")[0] == __name__]:
        names = vars(sys.modules.pop(name))
        for value in names.values() if is_before_forks else ():
            prepare(value)
        names.update({key: value for key, value in vars(builtins).items() if key not in names})
    return begin
