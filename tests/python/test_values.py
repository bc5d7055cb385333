"""Values on their way to a session and back, and messages that no honest session sends."""

import collections
import enum
import random
import struct
import sys
import unittest
from typing import Any
from unittest import mock

from package_harness import SessionTest

import fathom
from fathom import _channel, _conversation, _wire

SCALARS: list[Any] = [None, True, False, 0, -1, 2**62, -(2**63), 2**63, -(10**50), 0.1, -0.0, 1e22, 5e-324, 3.0]
SCALARS += [float("inf"), "", 'a\0\n"\\', "é€😀", "\ud83d\ude00\udc80", "$set", '{"$', "x" * 300, b"", b"\xff\0"]


def random_value(generator: random.Random, depth: int, is_key: bool = False) -> Any:
    kind = generator.choice([None, tuple, frozenset] if is_key else [None, None, tuple, frozenset, list, set, dict])
    if kind is None or depth == 0:
        return generator.choice(SCALARS)
    count = generator.randrange(4)
    if kind is dict:
        return {random_value(generator, depth - 1, True): random_value(generator, depth - 1) for _ in range(count)}
    return kind(random_value(generator, depth - 1, is_key or kind in (set, frozenset)) for _ in range(count))


def described(value: Any) -> Any:
    """In a form whose equality tells 1 from True, and 0.0 from -0.0."""
    if isinstance(value, (set, frozenset)):
        return type(value), frozenset(map(described, value))
    if isinstance(value, (list, tuple, dict)):
        return type(value), tuple(map(described, value.items() if isinstance(value, dict) else value))
    return repr(value)


def nested(depth: int) -> Any:
    return () if depth == 1 else (nested(depth - 1),)


class Values(SessionTest):
    def assert_crosses(self, value: Any) -> None:
        back = self.value_of("echo(x)", inputs={"x": value}, functions={"echo": lambda given: given})
        self.assertEqual(described(back), described(value))

    def test_plain_data(self) -> None:
        generator = random.Random(1)
        for value in SCALARS + [random_value(generator, 4) for _ in range(300)]:
            self.assert_crosses(value)
        for scalar in SCALARS:
            self.assertEqual(self.value_of("ascii(x)", inputs={"x": scalar}), ascii(scalar))
            self.assert_crosses([[scalar] * 20, [1] * 20 + [scalar], {scalar: [scalar]}])
        self.assert_crosses([float("nan"), [float("nan")] * 20, set(range(1000)), dict.fromkeys(range(1000))])
        self.assert_crosses(nested(100))

    def test_large_values(self) -> None:
        for code in ("'é' * 5_000_000", "bytes(10**7)", "list(range(10**6))", "1 << 10**7", "[{'a': (1,)}] * 10**5"):
            value = self.value_of(f"x = {code}; x")
            self.assertTrue(value == eval(code) and self.value_of("x == y", inputs={"y": value}), code)

    def test_a_subclass_is_its_contents(self) -> None:
        code = (
            "[collections.Counter('aa'), collections.namedtuple('P', 'x')(1), enum.IntEnum('E', 'a').a, bytearray(1)]"
        )
        expected = described([{"a": 2}, (1,), 1, b"\0"])
        self.assertEqual(described(self.value_of("import collections, enum\n" + code)), expected)
        given = eval(code, {"collections": collections, "enum": enum})
        self.assertEqual(described(self.value_of("x", inputs={"x": given})), expected)

    def test_anything_else_is_its_repr(self) -> None:
        self.assertEqual(
            self.value_of("{1j: range(2)}"), {fathom.Repr("complex", "1j"): fathom.Repr("range", "range(0, 2)")}
        )
        self.assertEqual(self.value_of("x.type_name, str(x), x", inputs={"x": 2j})[:2], ("complex", "2j"))
        self.assertEqual(self.value_of("x"), fathom.Repr("complex", "2j"))
        self.assertEqual(self.value_of("class L(list): __hash__ = lambda self: 1\n{L()}"), {fathom.Repr("L", "[]")})
        self.assertIn("ZeroDivisionError", self.exception_of("class A:\n def __repr__(self): 1/0\nA()"))

    def test_a_repr_that_changes_its_container(self) -> None:
        self.value_of("class A:\n def __repr__(self): box.clear(); return 'a'")
        for box in ("[A(), A()]", "{'a': A(), 'b': A()}", "{A(): 1, A(): 2}", "{A(), A()}"):
            self.assertEqual(len(self.value_of(f"box = {box}; box")), 1)

    def test_what_cannot_cross(self) -> None:
        self.session = self.make_session(value_limit="1M")
        for code, message in (
            ("x = []; x.append({1: x})", "contains itself"),
            ("x = ()\nfor _ in range(100): x = (x,)", "more than 100 deep"),
            ("x = 'a' * 2**21", "value limit"),
            ("x = 1 << 10**7", "value limit"),
            ("x = []\nfor _ in range(90): x = [x, x]", "value limit"),
        ):
            names: dict[str, Any] = {}
            exec(code, names)
            self.session.add_function("get", lambda names=names: names["x"])
            self.assertRegex(self.exception_of(code + "\nx"), f"ValueError: .*{message}")
            self.assertIn(message, self.exception_of("get(x)"))
            self.assertIn(message, self.exception_of("get()"))
            self.assertRaisesRegex(fathom.UsageError, message, self.session.run, "", {"x": names["x"]})
        self.assertEqual(self.value_of("1"), 1)

    def test_keys_that_collide_only_in_the_caller(self) -> None:
        code = "class I(int):\n def __hash__(self): return id(self) >> 4\n{I(n * (2**61 - 1)) for n in range(200_000)}"
        self.assertIn("made to collide", self.session.run(code).detail or "")


def message_of(text: str) -> bytes:
    return bytes(16) + text.encode() + struct.pack("=I", len(text))


class OneForm(SessionTest):
    def test_judging_and_sessions_read_each_other(self) -> None:
        value: list[Any] = [None, True, -1.5, "a", (1, (2,)), {3}, {"$set": {(4, 5): []}}, {}]
        judging = self.session.run("import _fathom_trial.values as v\nv.write(v.tag(x))", inputs={"x": value}).value
        self.assertEqual(described(_wire.decode(message_of(judging))), described(value))
        text = _wire.Encoder().value(value, 1000)
        self.assertEqual(described(self.session.run("v.read_tagged(x)", inputs={"x": text}).value), described(value))


class HostileMessages(unittest.TestCase):
    def test_they_are_refused(self) -> None:
        self.addCleanup(sys.setrecursionlimit, sys.getrecursionlimit())
        sys.setrecursionlimit(10**8)
        if hasattr(sys, "set_int_max_str_digits"):
            self.addCleanup(sys.set_int_max_str_digits, sys.get_int_max_str_digits())
            sys.set_int_max_str_digits(0)
        texts = ["", "[" * 10**6, '["]",' * 10**6, '["\\"]",' * 10**6, '{"a":' * 10**6, "9" * 10**6]
        texts += ['{"$bytes":17}', '{"$bytes":-1}', '{"$text":1.5}', '{"$ints":3}', '{"$set":[[]]}', '{"$dict":[1]}']
        texts += ['{"$int":[]}', '{"$int":[1]}', '{"$repr":[1,2]}', '{"$tuple":1}', '{"$dict":{"a":1}}']
        for text in texts:
            with self.subTest(text[:20]):
                self.assertRaises(_channel.Broken, _wire.decode, message_of(text))
        self.assertRaises(_channel.Broken, _wire.decode, b"a")

    def test_damaged_ones_raise_nothing_else(self) -> None:
        generator = random.Random(2)
        for _ in range(2000):
            encoder = _wire.Encoder()
            message = bytearray(encoder.finish(encoder.value(random_value(generator, 3), 10**6)))
            message[generator.randrange(len(message))] = generator.choice(b'[]{}",:$-0\xff')
            try:
                _wire.decode(message)
            except _channel.Broken as error:
                self.assertEqual(str(error), "sent a broken message")


class HostileProcess(SessionTest):
    """The test takes the place of the session's process."""

    def result_after(self, *packets: bytes, **options: Any) -> fathom.Result:
        session = self.make_session(functions={"f": int}, call_limit=0)
        channel, theirs = _channel.Channel.create()
        channel.longest_message = 1000
        channel.socket.setblocking(False)
        session._conversation._channel = channel
        with theirs:
            for packet in packets:
                theirs.send(packet)
            result = session.run("", **options)
        self.assertTrue(session.ended)
        return result

    def test_wrong_messages_end_the_session(self) -> None:
        texts = ["1", "[]", '["done"]', '["done",1,2,3,4,5,6,7,8,9]', '["call","eval",[],{}]', '["call","f",1,{}]']
        for text in texts:
            self.assertEqual(self.result_after(b"\3" + message_of(text)).status, "internal_error")

    def test_calls_past_the_limit(self) -> None:
        call = b"\3" + message_of('["call","f",[],{}]')
        self.assertEqual(self.result_after(call, call).status, "internal_error")

    def test_an_endless_message(self) -> None:
        self.assertIn("more than its limits allow", self.result_after(b"\1" * 600, bytes(600)).detail or "")

    def test_silence(self) -> None:
        with mock.patch.object(_conversation, "SPARE_SECONDS", 0):
            result = self.result_after(time_limit=0.001)
        self.assertEqual(result.status, "internal_error")
        self.assertIn("wall clock", result.detail or "")
