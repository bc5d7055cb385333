"""The bookkeeping behind `cProfile`, as a tool of `sys.monitoring`."""

import sys
from collections.abc import Callable
from time import perf_counter
from types import BuiltinFunctionType, CodeType, MethodDescriptorType
from typing import Any, NamedTuple

_monitoring: Any = sys.monitoring  # type: ignore[attr-defined]
_TOOL = _monitoring.PROFILER_ID


class profiler_subentry(NamedTuple):  # noqa: N801
    code: CodeType | str
    callcount: int
    reccallcount: int
    totaltime: float
    inlinetime: float


class profiler_entry(NamedTuple):  # noqa: N801
    code: CodeType | str
    callcount: int
    reccallcount: int
    totaltime: float
    inlinetime: float
    calls: list[profiler_subentry] | None


class _Tally:
    """The calls of one function: all of them, or those from one caller."""

    def __init__(self, code: CodeType | str) -> None:
        self.code = code
        self.calls = self.recursive_calls = self.running = 0
        self.total_time = self.own_time = 0.0
        self.callees: dict[_Tally, _Tally] = {}

    def finish(self, total_time: float, own_time: float) -> None:
        self.running -= 1
        self.calls += 1
        self.own_time += own_time
        if self.running:
            self.recursive_calls += 1
        else:
            self.total_time += total_time

    def figures(self, unit: float) -> tuple[CodeType | str, int, int, float, float]:
        return self.code, self.calls, self.recursive_calls, self.total_time * unit, self.own_time * unit


class _Call:
    def __init__(self, tallies: list[_Tally], start: float) -> None:
        self.tallies = tallies
        self.start = start
        self.time_in_callees = 0.0


def _describe_builtin(function: object) -> str | None:
    if isinstance(function, MethodDescriptorType):
        return repr(function)
    if not isinstance(function, BuiltinFunctionType):
        return None
    method = getattr(type(function.__self__), function.__name__, None)
    if method is not None:
        return repr(method)
    prefix = f"{function.__module__}." if function.__module__ else ""
    return f"<built-in method {prefix}{function.__name__}>"


class Profiler:
    """Counts and times the calls of each function while it is enabled."""

    _is_enabled = False

    def __init__(
        self,
        timer: Callable[[], float] | None = None,
        timeunit: float = 0.0,
        subcalls: bool = True,
        builtins: bool = True,
    ) -> None:
        self._timer = timer or perf_counter
        self._unit = timeunit if timer is not None and timeunit > 0 else 1.0
        self._counts_subcalls = subcalls
        self._counts_builtins = builtins
        self.clear()

    def clear(self) -> None:
        self._tallies: dict[int | str, _Tally] = {}
        self._stack: list[_Call] = []

    def enable(self, subcalls: bool = True, builtins: bool = True) -> None:
        self._counts_subcalls, self._counts_builtins = subcalls, builtins
        if _monitoring.get_tool(_TOOL) is not None:
            raise ValueError("Another profiling tool is already active")
        _monitoring.use_tool_id(_TOOL, "cProfile")
        self._is_enabled = True
        callbacks: dict[str, Callable[..., None]] = {
            "PY_START PY_RESUME PY_THROW": self._enter_code,
            "PY_RETURN PY_YIELD PY_UNWIND": self._leave,
            "CALL": self._enter_builtin,
            "C_RETURN C_RAISE": self._leave_builtin,
        }
        events = 0
        for names, callback in callbacks.items():
            for name in names.split():
                events |= (event := getattr(_monitoring.events, name))
                _monitoring.register_callback(_TOOL, event, callback)
        _monitoring.set_events(_TOOL, events)

    def disable(self) -> None:
        if self._is_enabled:
            self._is_enabled = False
            _monitoring.free_tool_id(_TOOL)
        while self._stack:
            self._leave()

    def getstats(self) -> list[profiler_entry]:
        entries = []
        for tally in self._tallies.values():
            callees = [profiler_subentry(*callee.figures(self._unit)) for callee in tally.callees.values()]
            if tally.calls:
                entries.append(profiler_entry(*tally.figures(self._unit), callees or None))
        return entries

    def _enter(self, key: int | str, code: CodeType | str) -> None:
        tally = self._tallies.get(key) or self._tallies.setdefault(key, _Tally(code))
        tallies = [tally]
        if self._counts_subcalls and self._stack:
            callees = self._stack[-1].tallies[0].callees
            tallies.append(callees.get(tally) or callees.setdefault(tally, _Tally(code)))
        for each in tallies:
            each.running += 1
        self._stack.append(_Call(tallies, self._timer()))

    def _leave(self, *_: object) -> None:
        if not self._stack:
            return
        call = self._stack.pop()
        elapsed = self._timer() - call.start
        if self._stack:
            self._stack[-1].time_in_callees += elapsed
        for tally in call.tallies:
            tally.finish(elapsed, elapsed - call.time_in_callees)

    def _enter_code(self, code: CodeType, *_: object) -> None:
        self._enter(id(code), code)

    def _enter_builtin(self, _code: CodeType, _offset: int, function: object, _argument: object) -> None:
        if self._counts_builtins and (name := _describe_builtin(function)):
            self._enter(name, name)

    def _leave_builtin(self, _code: CodeType, _offset: int, function: object, _argument: object) -> None:
        if self._counts_builtins and isinstance(function, MethodDescriptorType | BuiltinFunctionType):
            self._leave()
