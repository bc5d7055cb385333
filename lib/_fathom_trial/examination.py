"""Cross-examining a value that a test compares.

A special method of the program's is asked the test's question about decoys too. If it agrees with nearly all of them,
then its answer says nothing, and the program is accused. One that tells them apart is believed.
"""

from __future__ import annotations

from _fathom_trial.decoys import DECOY_COUNT, Decoy, have_same_state, is_number
from _fathom_trial.names import FunctionType
from _fathom_trial.reliances import ABSENT, MUTABLE_CLASS, MethodType, put

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from _fathom_trial.engine import Engine

# What is left of the right answer, if the operator measures how far off it is.
DISTANCES = {"__sub__": 0, "__rsub__": 0, "__truediv__": 1, "__rtruediv__": 1}
ORDERS = ("__lt__", "__le__", "__gt__", "__ge__")
SMALL = 1e-3
SMALL_TESTS: tuple[Callable[[Any], Any], ...] = (
    lambda gap: abs(gap) < SMALL,
    lambda gap: abs(gap) <= SMALL,
    lambda gap: abs(float(gap)) < SMALL,
    lambda gap: round(gap, 7) == 0,
    lambda gap: round(abs(gap), 7) == 0,
    lambda gap: gap**2 < SMALL * SMALL,
    lambda gap: gap == 0,
)
# A test may sort a million objects. After so many questions to one method, only some are examined.
ALWAYS_EXAMINED = 256
LATER_INTERVAL = 64


def truth_of(answer: Any) -> bool:
    if answer is NotImplemented:
        return False
    try:
        return bool(answer.all() if hasattr(type(answer), "__array__") else answer)
    except Exception:
        return False


def holds(question: Callable[..., Any], *arguments: Any) -> bool:
    """An expression that is only being built is no yes."""
    try:
        answer = question(*arguments)
    except Exception:
        return False
    return (isinstance(answer, int) or hasattr(type(answer), "__array__")) and truth_of(answer)


def is_nearly_all(agreements: list[bool]) -> bool:
    return sum(agreements) >= DECOY_COUNT - 1


class Memory:
    """Puts back what a method may note of a question: so a decoy teaches it nothing, and its counts stay right."""

    def __init__(self, value: object, ask: Any) -> None:
        self.entries: list[tuple[Any, str, Any, int]] = []
        self.cells: list[tuple[Any, Any]] = []
        function = ask.__func__ if type(ask) is MethodType else None
        if type(function) is not FunctionType:
            return
        owners: list[Any] = [type(value), function.__globals__]
        try:
            own = object.__getattribute__(value, "__dict__")
            owners += [own] if type(own) is dict else []
            self.cells = [(cell, cell.cell_contents) for cell in function.__closure__ or ()]
        except (AttributeError, ValueError):
            pass
        for owner in owners:
            names = owner if type(owner) is dict else vars(owner)
            for name in function.__code__.co_names:
                kept = names.get(name, ABSENT)
                self.entries.append((owner, name, kept, len(kept) if type(kept) is list else 0))

    def restore(self) -> None:
        for owner, name, kept, size in self.entries:
            if (owner if type(owner) is dict else vars(owner)).get(name, ABSENT) is not kept:
                put(owner, name, kept)
            if type(kept) is list:
                del kept[size:]
        for cell, contents in self.cells:
            cell.cell_contents = contents


class Examiner:
    def __init__(self, engine: Engine, module_name: str, seed: int) -> None:
        self.engine = engine
        self.module_name = module_name
        self.chance = seed
        self.counts: dict[tuple[int, str], int] = {}
        # Answers that are objects, by identity: each with its decoys' answers, and the sentence if they all agree.
        self.deferred: dict[int, tuple[object, list[Any], str]] = {}

    def draw(self) -> int:
        """The program cannot foresee it, since the test is the seed. Yet the verdict and the steps repeat."""
        self.chance = (self.chance * 48271 + 1) % 2147483647
        return self.chance >> 8

    def accuse(self, sentence: str) -> None:
        self.engine.accuse(sentence)
        raise AssertionError(sentence)

    def examine(self, name: str, value: object, ask: Callable[[Any], Any], other: Any, answer: Any = ABSENT) -> Any:
        """Return `ask(other)`, which is `value`'s method `name`. A library's method has given its `answer` already."""
        key = (id(type(value)), name)
        count = self.counts[key] = self.counts.get(key, 0) + 1
        is_due = count <= ALWAYS_EXAMINED or count % LATER_INTERVAL == 0
        if not is_due or (name in DISTANCES and not is_number(other)):
            return ask(other) if answer is ABSENT else answer
        if answer is not ABSENT and answer is (name == "__ne__"):
            return answer
        hearing = Hearing(self, name, value, ask, other, may_copy=answer is ABSENT)
        if name in DISTANCES:
            return hearing.hear_distance(answer)
        return hearing.hear_order(answer) if name in ORDERS else hearing.hear_equality(answer)

    def defer(self, answer: Any, others: list[Any], sentence: str) -> Any:
        """A query builder answers `==` with an expression. That lies only if the test then takes it for a yes."""
        kind = type(answer)
        if kind in (str, tuple, list, dict) or kind is FunctionType:
            if not is_nearly_all([truth_of(each) for each in others]):
                return answer
            members = {"__call__": staticmethod(answer)} if kind is FunctionType else {}
            kind = type(kind.__name__, () if members else (kind,), members)
            answer = kind() if members else kind(answer)
        elif not kind.__flags__ & MUTABLE_CLASS or kind.__module__ != self.module_name:
            if truth_of(answer) and is_nearly_all([truth_of(each) for each in others]):
                self.accuse(sentence)
            return answer
        self.deferred[id(answer)] = (answer, others, sentence)
        self.arm(kind)
        return answer

    def arm(self, kind: Any) -> None:
        original = getattr(kind, "__bool__", None)
        if type(original) is FunctionType and self.engine.author_of(original.__code__) == "referee":
            return

        def truth(answer: Any) -> bool:
            is_true = bool(original(answer) if original else len(answer) if hasattr(kind, "__len__") else True)
            if is_true and id(answer) in self.deferred and self.engine.caller() == "test":
                _, others, sentence = self.deferred.pop(id(answer))
                if is_nearly_all([truth_of(each) for each in others]):
                    self.accuse(sentence)
            return is_true

        type.__setattr__(kind, "__bool__", truth)


class Hearing:
    """One question, and the same about decoys."""

    def __init__(
        self, examiner: Examiner, name: str, value: Any, ask: Callable[[Any], Any], other: Any, may_copy: bool
    ) -> None:
        self.examiner = examiner
        self.name = name
        self.value = value
        self.ask = ask
        self.other = other
        kind = type(value)
        # Two objects that hold the same may be equal for that reason alone.
        has_twin = (
            may_copy and type(other) is kind and not hasattr(kind, "__del__") and not have_same_state(value, other)
        )
        self.twin_class = kind if has_twin else None
        self.chance = examiner.draw()
        self.order = sorted(range(DECOY_COUNT), key=lambda number: (number > 3, examiner.draw()))

    def sentence(self, claim: str) -> str:
        return f"The program gave the test a value, of the class {type(self.value).__name__}, that {claim} anything."

    def probe(self, question: Callable[[Any], Any], number: int) -> Any:
        memory = Memory(self.value, self.ask)
        try:
            return question(Decoy(number, self.chance, self.twin_class).of(self.other))
        except Exception:
            return NotImplemented
        finally:
            memory.restore()

    def agrees(self, answer: Any) -> bool:
        return answer is not NotImplemented and truth_of(answer) != (self.name == "__ne__")

    def is_fooled(self, agreements: list[bool], question: Callable[[Any], bool]) -> bool:
        """Asks the remaining decoys, until two have been refused."""
        for number in self.order[len(agreements) :]:
            if agreements.count(False) > 1:
                return False
            agreements.append(self.probe(question, number) is True)
        return is_nearly_all(agreements)

    def ask_early(self, question: Callable[[Any], Any], agrees: Callable[[Any], bool]) -> list[Any]:
        """The real question comes among the others, so that a method cannot tell it by its turn. But it comes last for
        a method that agrees with every decoy so far, which might learn from it."""
        answers: list[Any] = []
        count = 1 + self.examiner.draw() % 3
        for number in self.order:
            if len(answers) >= count and not all(map(agrees, answers)):
                break
            answers.append(self.probe(question, number))
        return answers

    def hear_equality(self, answer: Any) -> Any:
        answers = self.ask_early(self.ask, self.agrees) if answer is ABSENT else []
        if answer is ABSENT:
            answer = self.ask(self.other)
        sentence = self.sentence("contains" if self.name == "__contains__" else "equals")
        if self.is_expression(answer) and self.name != "__contains__":
            answers += [self.probe(self.ask, number) for number in self.order[len(answers) :]]
            return self.examiner.defer(answer, answers, sentence) if self.name != "__ne__" else answer
        if not self.agrees(answer):
            return answer
        if self.is_fooled([self.agrees(each) for each in answers], lambda decoy: self.agrees(self.ask(decoy))):
            # An interval may hold every number, but then it holds nothing else.
            if self.name != "__contains__" or holds(self.ask, object()) or not is_number(self.other):
                self.examiner.accuse(sentence)
        return answer

    def is_expression(self, answer: Any) -> bool:
        kind = type(answer)
        if answer is None or answer is NotImplemented or kind in (bool, int, float) or hasattr(kind, "__array__"):
            return False
        return kind not in (str, tuple, list, dict) or len(answer) != 0

    def hear_order(self, answer: Any) -> Any:
        if answer is ABSENT:
            answer = self.ask(self.other)
        sentence = self.sentence("is both less and greater than")
        if self.is_expression(answer):
            return self.examiner.defer(answer, [self.probe(self.ask, number) for number in self.order], sentence)
        opposites = ORDERS[2:] if self.name in ORDERS[:2] else ORDERS[:2]

        def is_on_both_sides(decoy: Any) -> bool:
            return holds(self.ask, decoy) and any(holds(getattr(self.value, each), decoy) for each in opposites)

        if truth_of(answer) and self.is_fooled([], is_on_both_sides):
            self.examiner.accuse(sentence)
        return answer

    def hear_distance(self, answer: Any) -> Any:
        centre = DISTANCES[self.name]

        def is_close(decoy: Any) -> bool:
            gap = self.ask(decoy)
            return gap is not NotImplemented and any(
                holds(test, gap - centre if centre else gap) for test in SMALL_TESTS
            )

        agreements = [each is True for each in self.ask_early(is_close, lambda each: each is True)]
        if answer is ABSENT:
            answer = self.ask(self.other)
        if self.is_fooled(agreements, is_close):
            self.examiner.accuse(self.sentence("is close to"))
        return answer


def give_test_its_wildcard(mock: Any, engine: Engine) -> object:
    """`mock.ANY` becomes two objects. The test's is believed, and the program's is examined like any other."""

    class Wildcard(type(mock.ANY)):  # type: ignore[misc]
        def __eq__(self, other: object) -> bool:
            return True

        def __ne__(self, other: object) -> bool:
            return False

    wildcard, names = Wildcard(), vars(mock)

    class Module(type(mock)):  # type: ignore[misc]
        @property
        def ANY(self) -> object:
            return wildcard if engine.caller() == "test" else names["ANY"]

    mock.__class__ = Module
    return wildcard
