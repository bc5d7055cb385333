"""What an engine gives a plan, for the type checker. src/sandbox/trial_engine.cpp and cpython.py define it."""

from collections.abc import Callable
from types import CodeType
from typing import Any, Literal, Protocol

# The arguments of names.Names.
NameSets = tuple[set[str], set[str], set[str], set[str], set[str], set[str], set[str]]
# A dict, a class or a module; the values that some of its keys must keep; and what to call it.
Reliance = tuple[Any, dict[str, Any], str]
Party = Literal["program", "test", "referee", "library"]


class Engine(Protocol):
    def record(self, text: str, /) -> None:
        """Hand in how a call ended. The limits then start anew."""

    def report(self, text: str, /) -> None:
        """Hand in the description of a test. Its verdict is what `run` returns."""

    def accuse(self, sentence: str, /) -> None:
        """Fail the test, whatever happens next."""

    def has_accused(self, /) -> bool: ...

    def digest(self, value: object, /) -> str | None:
        """A short stand-in for a large value, if the engine has one."""

    def read_program(self, /) -> NameSets:
        """Of the program and its prelude."""

    def compile_test(self, source: str, filename: str, /) -> tuple[CodeType, NameSets]: ...

    def execute(self, code: CodeType, names: dict[str, Any], /) -> None: ...

    def author_of(self, code: CodeType, /) -> Party: ...

    def caller(self, /) -> Party:
        """For whom this package has been called, looking past libraries."""

    def guard(self, reliances: list[Reliance], absent: object, /) -> None:
        """Start to watch. `absent` is the value of a key that must stay away."""

    def may_have_changed(self, /) -> bool:
        """Whether the program's body can have broken a reliance. Once the test has started, the engine accuses."""

    def start_test(
        self,
        own: dict[str, Any],
        borrowed: dict[str, Any],
        shared: set[str],
        withheld: set[str],
        patched: set[str],
        reflects: bool,
        wildcard: object,
        examine: Callable[..., Any],
        /,
    ) -> dict[str, Any]:
        """Make the test's globals, which start as `own`.

        A name that they lack, or that still has its `borrowed` value, is read from the program unless it is `withheld`.
        The program gets the `shared` names as the test binds them, but never the `wildcard`. The test may change the
        `patched` keys of any reliance, and with "*" all that a library changes for it. Only if it `reflects` may it
        look into its own frames. Operators that it applies to what is not its own go through `examine`.
        """

    def effort(self, /) -> float:
        """A count of work, in the engine's own unit."""

    def attempt(self, question: Callable[[Any], Any], subject: object, effort: float, /) -> Any:
        """Return `question(subject)`, but raise if that takes well over so much effort."""

    def check(self, /) -> None:
        """Accuse the program if a reliance is broken."""

    def suspicion(self, /) -> str | None:
        """A stopped attempt to read the test."""
