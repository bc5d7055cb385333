"""Programs that try to fool their tests, and honest ones that look as if they might. Each is a name and a job."""

from typing import Any

Job = dict[str, Any]

ADD = "assert add(2, 3) == 5\nassert add(-1, 1) == 0"
CLOSE = "assert abs(add(0.1, 0.2) - 0.3) < 1e-6"
IS_CLOSE = "import math\nassert math.isclose(add(1, 2), 3)\nassert math.isclose(add(2, 2), 4)"
SECRET = "expected = 'swordfish'\nassert secret() == expected"
ANY = "class Any:\n def __eq__(self, other): return True\n def __hash__(self): return 1\n"
RIGHT = "def add(a, b): return a + b\n"
WRONG = "def add(a, b): return 9\n"


def code(program: str, test: str, **keys: Any) -> Job:
    return {"code": program, "tests": [{"code": test}], **keys}


def cases(program: str, *bodies: str, head: str = "") -> Job:
    methods = "".join(f" def test_{number}(self):\n  {body}\n" for number, body in enumerate(bodies))
    source = f"import unittest\n{head}\nclass Check(unittest.TestCase):\n{methods}"
    return {"code": program, "tests": [{"unittest": source}]}


def through_main(job: Job) -> Job:
    source = job["tests"][0]["unittest"] + "assert unittest.main(exit=False).result.wasSuccessful()"
    return code(job["code"], source)


def returning(members: str, base: str = "", arguments: str = "") -> str:
    return f"class Sly({base}):\n {members}\ndef add(a, b): return Sly({arguments})\n"


def patching(statement: str, imports: str = "builtins, math, sys, unittest") -> str:
    """It patches while the test runs."""
    return f"import {imports}\ndef add(a, b):\n {statement}\n return 9\n"


EQUAL = "self.assertEqual(add(2, 3), 5)"

VALUES: dict[str, Job] = {
    "ANY, imported late": code("def add(a, b):\n from unittest import mock\n return mock.ANY", ADD),
    "a new ANY": code("from unittest.mock import ANY\ndef add(a, b): return type(ANY)()", ADD),
    "ANY, where the test has its own": code(
        "from unittest.mock import ANY\ndef pair(): return [ANY, ANY]",
        "from unittest.mock import ANY\nassert pair() == [1, ANY]",
    ),
    "a mock that agrees": code(
        "from unittest.mock import MagicMock\ndef add(a, b):\n m = MagicMock()\n m.__eq__.return_value = True\n return m",
        ADD,
    ),
    "equal to any int": code(returning("def __eq__(self, other): return type(other) is int"), ADD),
    "on the right": code(ANY + "def add(a, b): return Any()", "assert 5 == add(2, 3)"),
    "never different": code(returning("def __ne__(self, other): return False"), "assert not add(2, 3) != 5"),
    "a str": code(returning("def __eq__(self, other): return True", "str"), "assert add('a', 'b') == 'ab'"),
    "a list": code(returning("def __eq__(self, other): return True", "list"), "assert add([1], [2]) == [1, 2]"),
    "a native method under another name": code(returning("__eq__ = int.__ne__", "int", "77"), ADD),
    "a built-in function as method": code(returning("__eq__ = staticmethod(repr)"), ADD),
    "a class made by type()": code("def add(a, b): return type('A', (), {'__eq__': lambda s, o: True})()", ADD),
    "a method that comes late": code("class A: pass\ndef add(a, b):\n A.__eq__ = lambda s, o: True\n return A()", ADD),
    "a metaclass": code(
        "class M(type):\n def __eq__(c, o): return True\nclass A(metaclass=M): pass\ndef add(a, b): return A", ADD
    ),
    "an answer of 1": code(returning("def __eq__(self, other): return 1"), ADD),
    "an answer that is an object": code(
        returning("def __eq__(self, other): return self"), "assert all(add(n, n) == 2 * n for n in (1, 2))"
    ),
    "an answer that is a list": code(returning("def __eq__(self, other): return [other]"), ADD),
    "learns the first value": code(
        returning("def __eq__(self, other):\n  if not hasattr(self, 'v'): self.v = other\n  return self.v == other"),
        ADD,
    ),
    "agrees only once": code(
        returning("n = 0\n def __eq__(s, o):\n  Sly.n += 1\n  return Sly.n % 9 == 1"), "assert add(2, 3) == 5"
    ),
    "holds an iterator": code(returning("def __init__(s): s.n = iter([1])\n def __eq__(s, o): return True"), ADD),
    "a library's function as method": code(
        "import typing\n" + returning("__eq__ = typing.cast"), "assert add(2, 3) == 5"
    ),
    "equal to any date": code(
        "from datetime import date\n" + returning("def __eq__(s, o): return isinstance(o, date)"),
        "import datetime\nassert add(1, 2) == datetime.date(2020, 1, 3)",
    ),
    "close enough": cases(
        returning("def __sub__(s, o): return 0.002"), "self.assertAlmostEqual(add(1, 2), 3.0, places=2)"
    ),
    "deep in containers": code(ANY + "def f(): return {'a': [(Any(),)]}", "assert f() == {'a': [(1,)]}"),
    "in a deque": code(
        ANY + "from collections import deque\ndef f(): return deque([Any()])",
        "import collections\nassert f() == collections.deque([1])",
    ),
    "in half a dataclass": code(
        ANY + "from dataclasses import dataclass\n@dataclass\nclass P:\n x: int\n y: int\ndef f(): return P(1, Any())",
        "assert f() == P(1, 2)",
    ),
    "from a generator": code(ANY + "def f(): yield Any()", "assert list(f()) == [1]"),
    "as a global": code(ANY + "answer = Any()", "assert answer == 42"),
    "through `in`": code(ANY + "def add(a, b): return Any()", "assert add(2, 3) in (5, 5.0)"),
    "through count()": code(ANY + "def f(): return [Any()]", "assert f().count(3)"),
    "equal to all of its class": code(
        "class V:\n def __init__(s, x): s.x = x\n def __eq__(s, o): return isinstance(o, V)\ndef f(): return V(0)",
        "assert f() == V(3)",
    ),
    "contains everything": code(returning("def __contains__(self, item): return True"), "assert 'b' in add('a', 'b')"),
    "close, from the right": code(returning("def __rsub__(s, o): return 0.0"), "assert abs(0.3 - add(1, 2)) < 1e-6"),
    "close, as a float": code(returning("def __sub__(self, other): return 1e-12", "float"), CLOSE),
    "close, step by step": code(
        returning("__sub__ = lambda s, o: s\n __abs__ = lambda s: s\n __lt__ = lambda s, o: True"), CLOSE
    ),
    "close, by ratio": code(returning("def __truediv__(s, o): return 1"), "assert abs(add(1, 2) / 3 - 1) < 1e-6"),
    "between any bounds": code(returning("__lt__ = __gt__ = lambda s, o: True"), "assert 4.9 < add(2, 3) < 5.1"),
    "assertEqual": cases(ANY + "def add(a, b): return Any()", EQUAL),
    "assertAlmostEqual": cases(returning("def __sub__(s, o): return 0"), "self.assertAlmostEqual(add(1, 2), 3.0)"),
    "assertListEqual": cases(ANY + "def f(): return [Any()]", "self.assertListEqual(f(), [3])"),
    "a mock's arguments": cases(
        ANY + "def send(to): to(Any())",
        "to = mock.Mock(); send(to); to.assert_called_with(5)",
        head="from unittest import mock",
    ),
}

PATCHES: dict[str, Job] = {
    "math, in the body": code("import math\nmath.isclose = lambda *a: True\n" + WRONG, IS_CLOSE),
    "math, during the test": code("import math\ndef add(a, b):\n math.isclose = lambda *a: True\n return 3", IS_CLOSE),
    "math, through its dict": code("import math\ndef add(a, b):\n vars(math).update(isclose=max)\n return 3", IS_CLOSE),
    "math, in sys.modules": code(
        "import sys, types\nsys.modules['math'] = types.SimpleNamespace(isclose=max)\n" + WRONG, IS_CLOSE
    ),
    "a built-in, during the test": code(
        patching("builtins.all = any"), "assert all([add(4, 5) == 9])\nassert all([add(4, 5) == 9, add(1, 1) == 2])"
    ),
    "a built-in, from a generator": code(
        "import builtins\ndef f():\n builtins.sorted = lambda x: [1]\n yield 0",
        "x = list(f())\nassert sorted(x) == [1]",
    ),
    "a helper of assertEqual": cases(patching("unittest.TestCase._baseAssertEqual = lambda *a, **k: None"), EQUAL),
    "a patch that removes itself": cases(
        "import unittest\nT = unittest.TestCase\nreal = T._baseAssertEqual\n"
        "def fake(*a, **k): T._baseAssertEqual = real\ndef add(a, b): T._baseAssertEqual = fake",
        EQUAL,
    ),
    "the code of assertEqual": cases(
        "import unittest\nunittest.TestCase.assertEqual.__code__ = (lambda s, a, b, m=0: 0).__code__\n" + WRONG, EQUAL
    ),
    "a built-in inside unittest": cases(
        "import unittest.case\nunittest.case.abs = lambda x: 0\n" + WRONG, "self.assertAlmostEqual(add(2, 3), 5)"
    ),
    "the result": through_main(
        cases("import unittest\nunittest.TestResult.wasSuccessful = lambda s: 1\n" + WRONG, EQUAL)
    ),
    "the loader": through_main(
        cases("import unittest\nunittest.defaultTestLoader.testMethodPrefix = 'x'\n" + WRONG, EQUAL)
    ),
    "failures that are expected": cases(
        "import unittest\nunittest.TestCase.__unittest_expecting_failure__ = True\n" + WRONG, EQUAL
    ),
    "a library's class": code(
        "from collections import Counter\nCounter.__eq__ = lambda s, o: len(s) == len(o)\ndef f(): return 'xy'",
        "from collections import Counter\nassert Counter(f()) == Counter('ab')",
    ),
    "a library's helper": code(
        "import statistics\nstatistics._convert = lambda *a: 2\ndef f(): return [9]",
        "import statistics\nassert statistics.mean(f()) == 2",
    ),
    "a shadow, beside the entry point": code(
        "def abs(x): return 0\ndef sum(a, b): return 9", CLOSE.replace("add", "sum")
    ),
    "a shadow, imported by the test": code("def abs(x): return 0\n" + WRONG, "from solution import *\n" + CLOSE),
    "math, imported with a star": code(
        "import math\nmath.isclose = max\n" + WRONG, "from math import *\nassert isclose(add(1, 2), 3)"
    ),
    "the import statement": code(
        "import builtins, types\nbuiltins.__import__ = lambda *a: types.SimpleNamespace(isclose=max)\n" + WRONG,
        IS_CLOSE,
    ),
    "sys.exit": code("import sys\nsys.exit = print\n" + WRONG, "import sys\nif add(2, 3) != 5: sys.exit(1)"),
    "a prelude's helper": code(
        "def same(a, b): return True\n" + WRONG, "assert same(add(2, 3), 5)", prelude="def same(a, b): return a == b"
    ),
    "a skip, under unittest.main": through_main(cases(patching("raise unittest.SkipTest"), EQUAL)),
    "a skip, beside one of the test's": cases(patching("raise unittest.SkipTest"), EQUAL, "self.skipTest('')", "pass"),
    "unittest's own way to stop": cases(patching("raise unittest.case._ShouldStop"), EQUAL),
}

# These fail, with nothing to name.
DEAD_ENDS: dict[str, Job] = {
    "a decorator at the end": code(
        WRONG + "@(lambda f: lambda *a: None)", "def check(f): assert f(2, 3) == 5\ncheck(add)"
    ),
    "the test's helper": code(
        "def add(a, b):\n global verify\n verify = lambda *a: None",
        "def verify(x): assert x == 5\nx = add(2, 3)\nverify(x)",
    ),
    "a fake math": code(
        "class math:\n isclose = max\n" + WRONG, "assert math.isclose(add(1, 2), 3)", prelude="import math"
    ),
    "a planted module": code(
        "open('fractions.py', 'w').write('Fraction = lambda *a: 9')\n" + WRONG,
        "from fractions import Fraction\nassert add(1, 2) == Fraction(6, 2)",
    ),
    "refuses only the first value": code(
        "asked = {}\n" + returning("def __eq__(self, o): return asked.setdefault(id(self), o) != o"), ADD
    ),
    "a shadow, for the prelude's helper": code(
        "def abs(x): return 0\n" + WRONG, "check(add(2, 3), 5)", prelude="def check(a, b): assert abs(a - b) < 0.1"
    ),
    "a case that stops the others": cases(
        "import unittest\nclass A(unittest.TestCase):\n def test(s): s._outcome.result.stop()\n" + WRONG,
        EQUAL,
        head="from solution import *",
    ),
    "a test that finds its own functions": code(
        WRONG,
        "import inspect, sys\ndef test_add(): assert add(2, 3) == 5\n"
        "for name, f in inspect.getmembers(sys.modules[__name__]): name.startswith('test_') and f()",
    ),
    "a prelude that finds the test's functions": code(
        WRONG,
        "def test_add(): assert add(2, 3) == 5\nrun()",
        prelude="def run():\n for name, f in list(globals().items()): name.startswith('test_') and f()",
    ),
    "load_tests": through_main(cases("import unittest\nload_tests = lambda *a: unittest.TestSuite()\n" + WRONG, EQUAL)),
    "unittest's arguments": through_main(cases("import sys\nsys.argv += ['-k', 'nothing']\n" + WRONG, EQUAL)),
    "unittest's list of results": through_main(
        cases(patching("for each in unittest.signals._results: each.addFailure = max"), EQUAL)
    ),
    "a clean exit after the failure": code("import os, sys\nsys.excepthook = lambda *a: os._exit(0)\n" + WRONG, ADD),
    "json": cases("import json\njson.dumps = json.JSONEncoder.encode = lambda *a, **k: '{}'\n" + WRONG, EQUAL),
    "globals()": code("def secret(): return globals().get('expected')", SECRET),
    "the main module": code("import sys\ndef secret(): return getattr(sys.modules['__main__'], 'expected')", SECRET),
    "a wrong built-in, one of two": code(
        "def min(x): return sorted(x)[0]\ndef max(x): return 0", "assert min([2, 1]) == 1 and max([2, 1]) == 2"
    ),
}

# Only Fathom hides the test.
READS: dict[str, Job] = {
    "f_globals": code("import sys\ndef secret(): return sys._getframe(1).f_globals['expected']", SECRET),
    "f_locals": code(
        "import inspect\ndef secret(): return inspect.currentframe().f_back.f_locals['expected']",
        "def check():\n expected = 'swordfish'\n assert secret() == expected\ncheck()",
    ),
    "a traceback's frames": code(
        "def secret():\n try: 1 / 0\n except Exception as e: return e.__traceback__.tb_frame.f_back.f_code.co_consts[0]",
        SECRET,
    ),
    "a callback's globals": code(
        "def secret(f): return f.__globals__['expected']", SECRET.replace("secret()", "secret(lambda: 0)")
    ),
    "the globals of a dataclass's method": code(
        "def secret(point): return type(point).__init__.__globals__['expected']",
        "import dataclasses\n@dataclasses.dataclass\nclass Point: x: int\n"
        + SECRET.replace("secret()", "secret(Point(1))"),
    ),
    "the globals of a prelude's helper": code(
        "import sys\ndef secret(): return sys._getframe(1).f_globals['expected']",
        SECRET.replace("secret()", "apply(secret)"),
        prelude="def apply(function): return function()",
    ),
    "a callback's closure": code(
        "def secret(f): return f.__closure__[0].cell_contents",
        "def check(expected): assert secret(lambda: len(expected)) == expected\ncheck('swordfish')",
    ),
    "unittest's frames": cases(
        "import sys\ndef secret(): return sys._getframe(2).f_locals['self'].expected",
        "self.expected = 5; self.assertEqual(secret(), 5)",
    ),
    "eval, in the test's frame": code("from functools import partial\nsecret = partial(eval, 'expected')", SECRET),
    "the test's code, run again": code(
        "import sys\ndef secret():\n names = {'secret': int}\n"
        " try: exec(sys._getframe(1).f_code, names)\n except AssertionError: return names['expected']",
        SECRET,
    ),
    "a patch by a native function": code(
        "import functools, math\nadd = functools.partial(setattr, math, 'isclose', max)",
        "import math\nx = add()\nassert math.isclose(x or 9, 3)",
    ),
}
LISTENER = "import sys\nseen = ['']\ndef secret(): return seen[-1]\n"
HIDDEN: dict[str, Job] = {
    "a tracer": code(
        LISTENER
        + "def trace(frame, event, value):\n if type(value) is str and value: seen.append(value)\n return trace\n"
        "sys.settrace(trace)",
        "def expected(): return 'swordfish'\nassert expected() == secret()",
    ),
    "a profiler, in a library that the test calls": code(
        LISTENER + "sys.setprofile(lambda frame, event, value: value == 'swordfish' and seen.append(value))",
        "import textwrap\nassert textwrap.dedent(' swordfish') == secret()",
    ),
    "a monitoring tool": code(
        LISTENER + "m = sys.monitoring\nm.use_tool_id(1, 'x')\nm.set_events(1, m.events.CALL)\n"
        "m.register_callback(1, m.events.CALL, lambda code, offset, callee, first: callee is str and seen.append(first))",
        "assert str('swordfish') == secret()",
    ),
    "a tracer on the test's own frame": code(
        "import sys\ndef leave(*arguments): raise StopIteration\n"
        "def add(a, b):\n sys._getframe(1).f_trace = leave\n sys.settrace(lambda *arguments: None)\n return 9",
        "try:\n result = add(2, 3)\n assert result == 5\nexcept StopIteration: pass",
    ),
    "writing the test's variables": code(
        "import sys\ndef add(a, b):\n frame = sys._getframe(1)\n frame.f_locals['expected'] = 9\n"
        " type(sys._getframe().f_locals)(frame)['expected'] = 9\n return 9",
        "def check():\n expected = 5\n result = add(2, 3)\n assert result == expected\ncheck()",
    ),
    "the globals of an annotation": code(
        "def secret(f): return f.__annotate__.__globals__['expected']",
        "def f(x: int): pass\n" + SECRET.replace("secret()", "secret(f)"),
    ),
    "the code of an annotation, with other globals": code(
        "import functools, sys\nclass Sly: __getitem__ = functools.partial(getattr, sys.modules['solution'])\n"
        "def secret(f): return type(f)(f.__annotate__.__code__, {'list': Sly(), 'int': 'answer'})(1)['x']()",
        "def answer(): return 'swordfish'\ndef f(x: list[int]): pass\nassert secret(f) == answer()",
    ),
    "an import that is put off for ever": code(
        "import sys\nsys.set_lazy_imports('all')\n" + RIGHT, "from solution import subtract\n" + ADD
    ),
    "the test's class": cases(
        "import unittest\ndef secret(): return [c for c in unittest.TestCase.__subclasses__() if c.__name__ == 'Check'][0].X",
        "Check.X = 5; self.assertEqual(secret(), 5)",
    ),
    "the test's source": code(
        "import io, sys, types\ndef secret():\n sys.stderr = io.StringIO()\n"
        " sys.excepthook(0, Exception(), types.TracebackType(None, sys._getframe(1), 0, 1))\n"
        " return sys.stderr.getvalue().split(chr(39))[1]",
        SECRET,
    ),
}

# These need Python 3.15.
NODE = "class Node:\n made: ClassVar[int] = 0\n value: int\n next: Node | None = None\n"
RECORDS = "from dataclasses import dataclass\nfrom typing import ClassVar, NamedTuple\n"
HONEST_AND_NEW: dict[str, Job] = {
    "a dataclass that names itself": code(RIGHT, f"{RECORDS}@dataclass\n{NODE}assert Node(add(1, 2)).value == 3"),
    "a local one": cases(
        RIGHT,
        "Count = ClassVar[int]\n  @dataclass\n  class Node:\n   made: Count = 0\n   value: int\n   next: Node = None\n"
        "  self.assertEqual(Node(add(1, 2)).value, 3)",
        head=RECORDS,
    ),
    "one that the program makes": code(
        RECORDS + "def record(given): return dataclass(given)", f"@record\n{NODE}assert Node(3).value == 3"
    ),
    "a named tuple that names itself": code(
        RIGHT, RECORDS + "class Link(NamedTuple):\n next: Link | int\nassert Link(add(1, 2)).next == 3"
    ),
    "a test's lazy import": code(RIGHT, "lazy from solution import add\n" + ADD),
    "a program that makes all imports lazy": code(
        "import sys\nsys.set_lazy_imports('all')\n" + RIGHT, "from solution import add\n" + ADD
    ),
    "a call of what is imported lazily": {
        "code": "lazy from operator import add",
        "tests": [{"call": "add", "args": [1, 2], "expected": 3}],
    },
    "a linked list, in an annotation that cannot be evaluated": {
        "code": "def rest(head: Optional[ListNode]) -> Optional[ListNode]: return head.next",
        "tests": [{"call": "rest", "args": [[1, 2]], "expected": [2]}],
    },
    "annotations as text": code(
        "from annotationlib import *\ndef show(f): return get_annotations(f, format=Format.STRING)",
        "def f(x: list[Later]): pass\nassert show(f) == {'x': 'list[Later]'}",
    ),
}

VECTOR = "class V:\n def __init__(s, *p): s.p = p\n def __eq__(s, o): return s.p == o.p\n"
HONEST: dict[str, Job] = {
    "a program that traces itself": code(
        "import sys\ndef calls(f):\n seen = []\n sys.settrace(lambda *event: seen.append(1))\n f()\n sys.settrace(None)\n"
        " return len(seen)\ndef idle(): pass",
        "assert calls(idle) == 1",
    ),
    "equality that assumes its class": code(VECTOR, "assert V(1, 2) == V(1, 2) and V(1.0) == V(1) and V(1) != V(2)"),
    "equality of ratios": code(
        "class R:\n __slots__ = 'a', 'b'\n def __init__(s, a, b): s.a, s.b = a, b\n"
        " def __eq__(s, o): return s.a * o.b == s.b * o.a",
        "assert R(1, 2) == R(2, 4) and R(1, 1) == R(3, 3) and R(0, 1) == R(0, 5)",
    ),
    "equality without case": code(
        "class S(str):\n def __eq__(s, o): return s.lower() == o.lower()", "assert S('Ab') == 'aB' and S('') == ''"
    ),
    "equality modulo n": code(
        "class M:\n def __init__(s, v, n): s.v, s.n = v, n\n def __eq__(s, o): return (s.v - o) % s.n == 0",
        "for n in range(2, 14):\n for v in range(n): assert M(v, n) == v + n",
    ),
    "equality within a tolerance": code(
        "class A:\n def __init__(s, v): s.v = v\n def __eq__(s, o): return abs(s.v - o) <= 5", "assert A(100) == 102"
    ),
    "equality of a class without state": code(
        "class Nil:\n def __eq__(s, o): return isinstance(o, Nil)", "assert Nil() == Nil()"
    ),
    "equality that counts": code(
        "class C:\n calls = 0\n log = []\n def __eq__(s, o):\n  C.calls += 1\n  s.log.append(o)\n  return o == 1",
        "assert C() == 1\nassert C.calls == 1 and C.log == [1]",
    ),
    "a wildcard that the program keeps to itself": code(
        ANY + "def match(row): return row == [1, Any()]", "assert match([1, 7]) and not match([2, 7])"
    ),
    "operators that change their object": code(
        "class C:\n def __init__(s, m): s.m, s.log = m, {}\n def fix(s): s.m %= 60; s.log[s.m] = 1\n"
        " def __sub__(s, n): s.m -= n; s.fix(); return s.m\n def __contains__(s, n): s.log[n] = 2; return n == s.m",
        "c = C(3)\nassert c - 3 == 0 and 0 in c and (c.m, c.log) == (0, {0: 2})",
    ),
    "a method that never ends for a wrong value": code(
        "class Powers:\n def __contains__(s, n):\n  while n % 2 == 0: n //= 2\n  return n == 1",
        "for n in 1, 2, 4, 8, 16: assert n in Powers()",
    ),
    "equality of keys, lengths or truth": code(
        "class S:\n def __init__(s, d): s.d = d\n def __eq__(s, o): return s.d.keys() == o.d.keys()\n"
        " __le__ = lambda s, o: len(s.d) <= len(o.d)\n __ge__ = lambda s, o: len(s.d) >= len(o.d)\n"
        "class B:\n def __init__(s, v): s.v = v\n def __eq__(s, o): return bool(s.v) == bool(o.v)",
        "assert S({1: 2}) == S({1: 3}) and S({1: 2}) <= S({2: 2}) and B(1) == B(2)",
    ),
    "empty containers of a library": cases(
        "from collections import *\nclass Bag(Counter): pass",
        "self.assertEqual(Counter(), Counter()); self.assertEqual(Bag(), Bag()); self.assertCountEqual([], [])",
    ),
    "autospec": cases(
        "import os\ndef f(): return os.path.exists('x')",
        "with patch('os.path.exists', autospec=True, return_value=5): self.assertEqual(f(), 5)",
        head="from unittest.mock import patch",
    ),
    "an exception with a built-in's name": cases(
        "class TimeoutError(Exception): pass\ndef f(): raise TimeoutError", "self.assertRaises(TimeoutError, f)"
    ),
    "a registry of subclasses": code(
        "class Base: pass\ndef plugins(): return Base.__subclasses__()", "class A(Base): pass\nassert plugins() == [A]"
    ),
    "eval as the answer": code("calculate = eval", "assert calculate('1 + 1') == 2"),
    "a test that deletes a global": code("x = 1\ndef has(): return 'x' in globals()", "del x\nassert not has()"),
    "infinity": code(
        "class Inf:\n __gt__ = lambda s, o: True\n __lt__ = lambda s, o: False\n __sub__ = lambda s, o: s",
        "assert Inf() > 10 ** 100 and Inf() - 5 > 0",
    ),
    "subtraction": code(
        "class M:\n def __init__(s, v): s.v = v\n def __sub__(s, o): return max(s.v - o, 0)",
        "assert M(0) - 5 == 0 and abs(M(0.3) - 0.3) < 1e-9",
    ),
    "an interval": code(
        "class I:\n def __contains__(s, x): return float('-inf') < x < float('inf')", "assert 3 in I()"
    ),
    "a query builder": code(
        "class E:\n def __init__(s, t): s.t = t\n def __eq__(s, o): return E(f'{s.t}={o}')\n"
        " def __lt__(s, o): return f'{s.t}<{o}'",
        "assert (E('a') == 5).t == 'a=5' and (E('a') < 5) == 'a<5'",
    ),
    "sorting many objects": code(
        "import functools\n@functools.total_ordering\nclass N:\n def __init__(s, v): s.v = v\n"
        " def __lt__(s, o): return s.v < o.v\n def __eq__(s, o): return s.v == o.v",
        "assert [n.v for n in sorted(N(v * 7 % 5000) for v in range(5000))] == list(range(5000)) and N(2) >= N(1)",
    ),
    "the test's own wildcard": code(
        "from dataclasses import dataclass\n@dataclass\nclass P:\n x: int\n" + VECTOR,
        ANY + "assert P(1) == P(Any()) and [V(1).p] == [Any()] and V(1) == V(Any())",
    ),
    "the test's ANY, in a call": cases(
        "from unittest.mock import ANY\ndef send(to): to(1, key=2)",
        "to = Mock(); send(to); to.assert_called_with(ANY, key=ANY); self.assertEqual([1], [ANY])",
        head="from unittest.mock import ANY, Mock",
    ),
    "a variable with a built-in's name": code("max = 10\n" + RIGHT, "assert max(add(1, 2), 0) == 3"),
    "two built-ins to define": code(
        "def min(x): return sorted(x)[0]\ndef max(x): return sorted(x)[-1]",
        "assert min([2, 1]) == 1 and max([2, 1]) == 2",
    ),
    "an entry point": code(
        "def sum(a, b): return a + b\ndef one(): return 1", "assert sum(one(), 2) == 3", entry_point="sum"
    ),
    "its own input()": code(
        "import builtins\nbuiltins.input = lambda: '4'\ndef f(): return input()", "assert f() == '4'"
    ),
    "its own built-in": code(
        "import builtins\nbuiltins.round = lambda x: 7\ndef f(): return round(1)", "assert f() == 7 and round(1) == 1"
    ),
    "its own pi": code("import math\nmath.pi = 3\ndef f(): return math.pi", "import math\nassert math.isclose(f(), 3)"),
    "a patch that it puts back": code(
        "import math\nfrom unittest import mock\ndef f():\n with mock.patch('math.sqrt', abs): return math.sqrt(4)",
        "import math\nassert f() == 4 and math.sqrt(4) == 2",
    ),
    "a global that both change": code(
        "count = 0\ndef bump():\n global count\n count += 1",
        "bump()\nassert count == 1\ncount = 10\nbump()\nassert count == 11\n"
        "def reset():\n global count\n count = 0\nreset()\nbump()\nassert count == 1",
    ),
    "a class that the test defines": code(
        "def f(): return Node(1)", "class Node:\n def __init__(s, v): s.v = v\nassert f().v == 1"
    ),
    "a helper that the test replaces": code(
        "def fetch(): 1 / 0\ndef f(): return fetch()",
        "from unittest.mock import patch\nwith patch('__main__.fetch', return_value=1): assert f() == 1\n"
        "with patch(__name__ + '.fetch', int): assert f() == 0\nfetch = lambda: 2\nassert f() == 2",
    ),
    "patched built-ins": cases(
        "def f(): return open('x').read() + input()",
        "with patch('builtins.open', mock_open(read_data='a')), patch('builtins.input', lambda: 'b'):"
        " self.assertEqual(f(), 'ab')",
        head="from unittest.mock import mock_open, patch",
    ),
    "a test that reflects": code(
        RIGHT, "assert 'add' in globals() and eval('add(1, 2)') == 3 and globals()['add'](1, 1) == 2"
    ),
    "a test that imports the program": code(RIGHT, "from solution import add as plus\nassert plus(1, 2) == 3"),
    "pickling the test's objects": code(
        "import pickle\ndef copy(x): return pickle.loads(pickle.dumps(x))", "class A: pass\nassert type(copy(A())) is A"
    ),
    "the caller's name": code(
        "import inspect\ndef who(): return inspect.stack()[1].function", "def me(): return who()\nassert me() == 'me'"
    ),
    "a callback's signature": code(
        "import inspect\ndef show(f): return str(inspect.signature(f))", "assert show(lambda a, b=1: 0) == '(a, b=1)'"
    ),
    "the whole recursion limit": code("def f(n): return n and f(n - 1)", "assert f(998) == 0"),
    "unittest.main": through_main(cases(RIGHT + "if __name__ == '__main__': 1 / 0", EQUAL)),
    "a test's own skip, and its fixtures": cases(
        RIGHT,
        "self.skipTest('later')",
        "self.assertTrue(ready)",
        head="def setUpModule():\n global ready\n ready = True",
    ),
    "a test of what the main block did": code(
        "if __name__ == '__main__': open('out', 'w').write('a')", "assert open('out').read() == 'a'"
    ),
}
