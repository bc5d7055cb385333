"""The lines in src/builtins/documentation and the built-ins match one another."""

from harness import ROOT, FathomTest

UNDOCUMENTED = """
import builtins, inspect, types

def check(name, each):
    if not each.__doc__:
        print(name, "has no line")
    if callable(each):
        try:
            inspect.signature(each)
        except ValueError:
            print(name, "has no signature")

NATIVE = (types.BuiltinFunctionType, types.MethodDescriptorType, types.WrapperDescriptorType,
          types.ClassMethodDescriptorType, types.GetSetDescriptorType, types.MemberDescriptorType)
for name, each in vars(builtins).items():
    if isinstance(each, type) and not each.__flags__ & 1 << 9:
        check(name, each)
        for key, member in vars(each).items():
            member = member.__func__ if isinstance(member, staticmethod) else member
            if isinstance(member, NATIVE):
                check(f"{name}.{key}", member)
    elif isinstance(each, NATIVE):
        check(name, each)
"""

UNUSED = """
import array, collections, functools, importlib, itertools, operator, random, re, struct, sys, weakref

async def run(): pass
async def generate(): yield
(coroutine := run()).close()
examples = [..., NotImplemented, {}.keys(), {}.values(), {}.items(), generate(), coroutine, sys._getframe()]
classes = [object, *map(type, examples)]
for each in classes:
    classes += [subclass for subclass in type.__subclasses__(each) if subclass not in classes]
named = {f"{each.__module__}.{each.__name__}": each for each in reversed(classes) if not each.__flags__ & 1 << 9}

def has(owner, name):
    if owner == "*":
        return any(name in vars(each) for each in classes)
    if each := named.get(owner) or named.get(f"builtins.{owner}"):
        return name in vars(each)
    try:
        return f"{owner}.{name}" in named or hasattr(importlib.import_module(owner), name)
    except ImportError:
        return False

for line in filter(None, sys.stdin.read().splitlines()):
    if line.startswith("["):
        owners = line.strip("[]").split()
    elif not any(has(owner, re.match(r"[\\w-]+", line)[0]) for owner in owners):
        print(owners, line)
"""


class Documentation(FathomTest):
    def test_each_built_in_has_a_line_and_a_signature(self) -> None:
        self.assertEqual(self.output("-c", UNDOCUMENTED), "")

    def test_each_line_has_its_object(self) -> None:
        lines = "".join(path.read_text() for path in (ROOT / "src/builtins/documentation").glob("*.txt"))
        self.assertEqual(self.output("-c", UNUSED, stdin=lines), "")

    def test_help_shows_both(self) -> None:
        self.assertIn("len(obj, /)\n    Return how many items a container has.", self.output("-c", "help(len)"))
