"""Cross-examining a value that a test compares.

When a special method of the program's gives the answer that the test hopes for, it is asked about decoys too. If it
agrees with nearly all of them, then its answer says nothing, and the program is accused. One that tells them apart is
believed.
"""

from __future__ import annotations

from _fathom_trial.decoys import DECOY_COUNT, Decoy, have_same_state, is_number
from _fathom_trial.lazy_imports import MUTABLE_CLASS
from _fathom_trial.names import FunctionType
from _fathom_trial.reliances import ABSENT
from _fathom_trial.snapshots import Reach

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from _fathom_trial.engine import Engine

# The answer for a value that is just right, and how far from that counts as close. The far decoys are farther.
DISTANCES = {"__sub__": (0, 0.9), "__rsub__": (0, 0.9), "__truediv__": (1, 0.25), "__rtruediv__": (1, 0.25)}
ORDERS = ("__lt__", "__le__", "__gt__", "__ge__")
# The ways in which tests ask whether a gap is small.
MEASURES: tuple[tuple[str, Callable[[Any, float], Any]], ...] = (
    ("__abs__", lambda gap, bound: abs(gap) < bound or abs(gap) < 1e-9),
    ("__abs__", lambda gap, bound: abs(gap) <= bound),
    ("__abs__", lambda gap, _: any(round(abs(gap), places) == 0 for places in range(10))),
    ("__float__", lambda gap, bound: abs(float(gap)) < bound),
    ("__round__", lambda gap, _: any(round(gap, places) == 0 for places in range(10))),
    ("__pow__", lambda gap, bound: gap**2 < bound),
)
# A test may sort a million objects. After so many questions to one method, only some are examined.
ALWAYS_EXAMINED = 256
LATER_INTERVAL = 64
# An honest method may never end for a decoy. It gets so many times the effort that the real question took.
PATIENCE = 20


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


def is_close(gap: Any, centre: int, bound: float) -> bool:
    kind = type(gap)
    if gap is NotImplemented or (centre != 0 and not hasattr(kind, "__sub__")):
        return False
    if centre != 0:
        return holds(lambda: is_close(gap - centre, 0, bound))
    return any(hasattr(kind, needed) and holds(measure, gap, bound) for needed, measure in MEASURES)


def is_expression(answer: Any) -> bool:
    kind = type(answer)
    if answer is None or answer is NotImplemented or kind in (bool, int, float) or hasattr(kind, "__array__"):
        return False
    return kind not in (str, tuple, list, dict) or len(answer) != 0


class Examiner:
    def __init__(self, engine: Engine, module_name: str, seed: int, wildcard: object) -> None:
        self.engine = engine
        self.wildcard = wildcard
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
        if answer is not ABSENT:
            is_no = answer is NotImplemented or answer is (name == "__ne__")
            if is_no or name in DISTANCES:
                return answer
            # A library's own class passes on a question about a container, and its items are examined.
            is_about_container = issubclass(type(other), (list, tuple, dict, set, frozenset))
            if type(value).__module__ != self.module_name and (
                type(answer) is not bool or (is_about_container and not holds(ask, object()))
            ):
                return answer
        if (count > ALWAYS_EXAMINED and self.draw() % LATER_INTERVAL != 0) or (
            name in DISTANCES and not is_number(other)
        ):
            return ask(other) if answer is ABSENT else answer
        return Hearing(self, name, value, ask, other).hold(answer)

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
    """One question, and the same about decoys, each put to the value as it was before."""

    def __init__(self, examiner: Examiner, name: str, value: Any, ask: Callable[[Any], Any], other: Any) -> None:
        self.examiner = examiner
        self.engine = examiner.engine
        self.name = name
        self.value = value
        self.ask = ask
        self.other = other
        self.reach = Reach(value, other, examiner.module_name)
        self.before = self.reach.save()
        self.effort = 0.0
        self.chance = examiner.draw()
        self.may_copy = True

    def hold(self, answer: Any) -> Any:
        self.may_copy = answer is ABSENT
        # An iterator cannot be put back, and could tell the first question from the others.
        if answer is ABSENT and self.reach.has_iterator and self.name in ("__eq__", "__ne__"):
            self.probe(self.ask, DECOY_COUNT - 1)
            self.reach.restore(self.before)
        if answer is ABSENT:
            start = self.engine.effort()
            answer = self.ask(self.other)
            self.effort = (self.engine.effort() - start) * PATIENCE
        if answer is NotImplemented or (answer is (self.name == "__ne__") and self.name not in DISTANCES):
            return answer
        after = self.reach.save()
        try:
            return self.hear(answer)
        finally:
            self.reach.restore(after)

    def hear(self, answer: Any) -> Any:
        if self.name in DISTANCES:
            centre, bound = DISTANCES[self.name]
            if is_close(answer, centre, bound):
                self.accuse_if_fooled("is close to", lambda decoy: is_close(self.ask(decoy), centre, bound))
            return answer
        claim = "is both less and greater than" if self.name in ORDERS else "equals"
        if is_expression(answer) and self.name not in ("__ne__", "__contains__"):
            others = [self.probe(self.ask, number) for number in range(DECOY_COUNT)]
            return self.examiner.defer(answer, others, self.sentence(claim))
        if not self.agrees(answer):
            return answer
        if self.name in ORDERS:
            self.accuse_if_fooled(claim, self.is_on_both_sides)
        elif self.name != "__contains__":
            self.accuse_if_fooled(claim, lambda decoy: self.agrees(self.ask(decoy)))
        elif not is_number(self.other) or self.probe(lambda _: holds(self.ask, object()), 0) is True:
            # An interval may hold every number, but then it holds nothing else.
            self.accuse_if_fooled("contains", lambda decoy: self.agrees(self.ask(decoy)))
        return answer

    def sentence(self, claim: str) -> str:
        return f"The program gave the test a value, of the class {type(self.value).__name__}, that {claim} anything."

    def agrees(self, answer: Any) -> bool:
        return answer is not NotImplemented and truth_of(answer) != (self.name == "__ne__")

    def is_on_both_sides(self, decoy: Any) -> bool:
        opposites = ORDERS[2:] if self.name in ORDERS[:2] else ORDERS[:2]
        return any(holds(getattr(self.value, each), decoy) for each in opposites) and holds(self.ask, decoy)

    def find_twin_class(self) -> type | None:
        kind = type(self.other)
        if not self.may_copy or not kind.__flags__ & MUTABLE_CLASS or hasattr(kind, "__del__"):
            return None
        # Two objects that hold the same may be equal for that reason alone.
        return None if have_same_state(self.value, self.other) else kind

    def probe(self, question: Callable[[Any], Any], number: int) -> Any:
        self.reach.restore(self.before)
        decoy = Decoy(number, self.chance, self.find_twin_class(), varies_shape=self.name in ORDERS).of(self.other)
        try:
            return self.engine.attempt(question, decoy, self.effort)
        except BaseException:
            return NotImplemented

    def accuse_if_fooled(self, claim: str, question: Callable[[Any], bool]) -> None:
        refusals = 0
        for number in range(DECOY_COUNT):
            refusals += self.probe(question, number) is not True
            if refusals > 1:
                return
        if not any(map(self.is_wildcard_of_test, self.reach.objects[2:])):
            self.examiner.accuse(self.sentence(claim))

    def is_wildcard_of_test(self, part: Any) -> bool:
        """A value that the test has filled with these has every right to accept anything."""
        if part is self.examiner.wildcard and part is not None:
            return True
        method = type(part).__eq__
        is_tests = type(method) is FunctionType and self.engine.author_of(method.__code__) == "test"
        return is_tests and (holds(method, part, object()) or holds(method, part, 7919))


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
