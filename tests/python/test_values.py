"""Values on their way to a session and back, and messages that no honest session sends."""

import collections
import copy
import dataclasses
import datetime
import enum
import json
import pickle
import random
import struct
import sys
import textwrap
import unittest
from decimal import Decimal
from fractions import Fraction
from typing import Any
from unittest import mock
from uuid import UUID
from zoneinfo import ZoneInfo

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
        code = "[collections.Counter('aa'), type('T', (tuple,), {})([1]), enum.IntEnum('E', 'a').a, bytearray(1)]"
        expected = described([{"a": 2}, (1,), 1, b"\0"])
        self.assertEqual(described(self.value_of("import collections, enum\n" + code)), expected)
        given = eval(code, {"collections": collections, "enum": enum})
        self.assertEqual(described(self.value_of("x", inputs={"x": given})), expected)

    def test_anything_else_is_its_repr(self) -> None:
        self.assertEqual(
            self.value_of("{...: range(2)}"), {fathom.Repr("ellipsis", "Ellipsis"): fathom.Repr("range", "range(0, 2)")}
        )
        self.assertEqual(self.value_of("x.type_name, str(x), x", inputs={"x": ...})[:2], ("ellipsis", "Ellipsis"))
        self.assertEqual(self.value_of("x"), fathom.Repr("ellipsis", "Ellipsis"))
        self.assertEqual(self.value_of("class L(list): __hash__ = lambda self: 1\n{L()}"), {fathom.Repr("L", "[]")})
        self.assertIn("ZeroDivisionError", self.exception_of("class A:\n def __repr__(self): 1/0\nA()"))

    def test_dates_and_exact_numbers(self) -> None:
        east = datetime.timezone(datetime.timedelta(hours=5, minutes=30), "East")
        values = [
            datetime.date(2024, 2, 29),
            datetime.time(1, 2, 3, 4, east),
            datetime.datetime(2024, 1, 2, 3, 4, 5, 6),
            datetime.datetime(2024, 1, 2, tzinfo=datetime.timezone.utc),
            datetime.datetime(2024, 10, 27, 2, 30, tzinfo=ZoneInfo("Europe/Paris"), fold=1),
            datetime.timedelta(-1, 2, 3),
            Decimal("1.10"),
            Decimal("-Infinity"),
            Fraction(-(10**30), 3),
            complex(-0.0, 2),
            UUID(int=7),
        ]
        for value in values:
            self.assert_crosses([value, {value: 1}])
            self.assertEqual(self.value_of("repr(x)", inputs={"x": value}), repr(value))
        self.assertEqual(self.value_of("type('Day', (type(x),), {})(2020, 1, 2)", inputs={"x": values[0]}).day, 2)

    def test_records_keep_their_fields(self) -> None:
        point, box = self.value_of(
            """
            import collections, dataclasses
            Point = collections.namedtuple("Point", "x count")
            Box = dataclasses.make_dataclass("Box", ["corner", "tags"])
            Point(1, 2), Box(Point(3, 4), ["a"])
            """
        )
        self.assertEqual((point.type_name, point.x, point.count, point), ("Point", 1, 2, (1, 2)))
        self.assertEqual((isinstance(point, fathom.Record), isinstance(box, fathom.Record)), (True, True))
        self.assertEqual(repr(box), "Box(corner=Point(x=3, count=4), tags=['a'])")
        self.assertEqual(pickle.loads(pickle.dumps([point, box])), [point, box])
        self.assertEqual(self.value_of("x", inputs={"x": box}), box)
        Pair = collections.namedtuple("Pair", "a b")
        given = dataclasses.make_dataclass("Order", ["item"])(Pair(1, 2))
        self.assertEqual(self.value_of("x.type_name, x.item.b, x.item[0]", inputs={"x": given}), ("Order", 2, 1))

    def test_a_record_hides_no_method_of_the_caller(self) -> None:
        record = _wire.decode(message_of('{"$object":["record","R","_asdict",1,"__deepcopy__",2,"type_name",3]}'))
        self.assertEqual((record.type_name, copy.deepcopy(record)._asdict()["type_name"]), ("R", 3))

    def test_records_in_a_cycle_are_a_repr(self) -> None:
        code = "import dataclasses\nx = dataclasses.make_dataclass('Node', ['next'])(0); x.next = x\n[x]"
        expected = [fathom.Repr("Node", "Node(next=...)")]
        self.assertEqual(self.value_of(code), expected)
        names: dict[str, Any] = {}
        exec(code, names)
        self.assertEqual(self.value_of("x", inputs={"x": [names["x"]]}), expected)

    def test_display(self) -> None:
        for code in (
            "1",
            "'a'",
            "[(1,), {2}, {3: frozenset({4})}, (), set()]",
            "__import__('collections').Counter('aa')",
        ):
            self.assertEqual(self.session.run(code).display, repr(eval(code)))
        for code in ("None", "x = 1", "1;  # hidden", "1 / 0"):
            self.assertIsNone(self.session.run(code).display)
        self.assertEqual(self.session.run("x = 1; x  # shown;").display, "1")
        for code in ("list(range(10**6))", "'é' * 10**6", "dict.fromkeys(range(10**5))"):
            self.assertEqual(self.session.run(code).display, repr(eval(code))[:9997] + "...")
        self.assertEqual(self.session.run("[10**5000]").display, "[<int whose repr raised ValueError>]")
        once = self.session.run("class A:\n def __repr__(self): print(1); return 'a'\nA()")
        self.assertEqual((once.display, once.stdout), ("a", "1\n"))

    def test_any_result_can_be_written_as_json(self) -> None:
        code = """
            import collections, datetime, decimal
            point = collections.namedtuple("Point", "x")(b"a")
            [point, {1: 2, "1": 3}, {(1, 2): {float("nan")}}, 2**20000,
             datetime.date(2020, 1, 2), decimal.Decimal(1), 1j]
            """
        written = json.dumps(self.session.run(textwrap.dedent(code)).to_dict(), allow_nan=False)
        expected = [{"x": {"base64": "YQ=="}}, [["1", 2], ["1", 3]], {"(1, 2)": ["nan"]}, hex(2**20000)]
        self.assertEqual(json.loads(written)["value"], [*expected, "2020-01-02", "1", "1j"])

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
            if message == "value limit":
                self.assertIsInstance(self.value_of(code + "\nx"), fathom.Repr)
            else:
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
        objects = ['"eval","1"', '"date",1e9,1,1', '"Fraction","1e999999999"', '"Fraction",1,0', '"Decimal","x"', ""]
        objects += ['"record",1', '"record","R",1,2', '"time",1,1,1,1,0,[1e300,null,null]', '"timedelta",1e300']
        texts += [f'{{"$object":[{parts}]}}' for parts in objects]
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
        session._conversation.process._channel = channel
        with theirs:
            for packet in packets:
                theirs.send(packet)
            result = session.run("", **options)
        self.assertTrue(session.ended)
        return result

    def test_wrong_messages_end_the_session(self) -> None:
        texts = ["1", "[]", '["done"]', '["done",1,2,3,4,5,6,7,8,9]', '["call","f",[],{}]', '["wait",1,null]']
        texts += ['["call",1,"f",1,{},0,null]', '["output",[1,"a"]]', '["paused",null]', '["reply",0,null]']
        for text in texts:
            self.assertEqual(self.result_after(b"\3" + message_of(text)).status, "internal_error")

    def test_calls_past_the_limit(self) -> None:
        call = b"\3" + message_of('["call",1,"f",[],{},0,null]')
        self.assertEqual(self.result_after(call, call).status, "internal_error")

    def test_an_endless_message(self) -> None:
        self.assertIn("more than its limits allow", self.result_after(b"\1" * 600, bytes(600)).detail or "")

    def test_silence(self) -> None:
        with mock.patch.object(_conversation, "SPARE_SECONDS", 0):
            result = self.result_after(time_limit=0.001)
        self.assertEqual(result.status, "internal_error")
        self.assertIn("wall clock", result.detail or "")
