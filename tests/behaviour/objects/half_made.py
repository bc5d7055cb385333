# fathom-only: CPython crashes on some of these
# options: --memory-limit 1G
# Every native callable gets, in each place, classes and objects whose making has not ended, has failed or was skipped.
# The sanitizers' builds are too slow for more than a share of them, so tests/cli runs it again, with a stride of 1.
import abc
import copy
import io
import re
import sys
import types
import warnings

# These wait, end the run, or change how the rest of it goes.
LEFT_OUT = set("""_exit abort acquire acquire_lock __enter__ _acquire_restore input breakpoint start_new_thread sleep close closerange
    dup2 chdir addaudithook setrecursionlimit set_asyncgen_hooks register register_error collect exec_builtin
    start_new start_joinable_thread _shutdown join pause sigwait sigwaitinfo sigtimedwait alarm setitimer
    raise_signal pthread_kill kill killpg interrupt_main settrace setprofile _settraceallthreads _setprofileallthreads
    set_lazy_imports_filter _run_exitfuncs setcontext set_int_max_str_digits""".split())
WITH_SHORTCUTS = "asyncio copy enum fractions random xml.etree.ElementTree zoneinfo".split()
NATIVE = (types.BuiltinFunctionType, types.MethodDescriptorType, types.WrapperDescriptorType,
          types.ClassMethodDescriptorType, type(copy.copy))
ACCESSORS = (types.GetSetDescriptorType, types.MemberDescriptorType)
STRIDE = int(sys.argv[1]) if len(sys.argv) > 1 else 30
FILLERS = (9, "a", b"a", (), {}, int)  # a lower number could be a descriptor to close


def attempt(function, *arguments):
    try:
        return function(*arguments)
    except:  # noqa: E722, since an odd order may lack BaseException
        return None


def natives_of(owner):
    for name, value in list(vars(owner).items()):
        value = value.__func__ if type(value) in (staticmethod, classmethod) else value
        if type(value) in ACCESSORS and isinstance(owner, type):
            yield from (value.__get__, value.__set__, value.__delete__)
        elif type(value) in NATIVE and (name not in LEFT_OUT or (name in ("__enter__", "join") and getattr(owner, "__module__", "_thread") != "_thread")):
            yield value


for name in (*sys.builtin_module_names, *WITH_SHORTCUTS):
    __import__(name)
warnings.simplefilter("ignore")
all_classes = [object]
for each in all_classes:
    all_classes += type.__subclasses__(each)
all_classes = list(dict.fromkeys(all_classes))
classes = [each for each in all_classes if not each.__flags__ & 1 << 9]
shortcuts = [each for owner in all_classes for each in natives_of(owner) if type(each) is NATIVE[-1]]
functions = list({id(each): each for module in list(sys.modules.values()) for each in natives_of(module)
                  if getattr(each, "__name__", "") not in LEFT_OUT and module.__name__ != "__main__"}.values())
functions += shortcuts + classes
methods = {each: list(natives_of(each)) for each in classes}
assert len(shortcuts) > 20 and len(functions) > 700 and sum(map(len, methods.values())) > 3000
functions, classes = functions[::STRIDE], classes[::STRIDE]


def finished_objects():
    yield from (int | str, super(int, 1), attempt, abc.ABC, re.compile("a"), re.match("a", "a"), {1: 1}.keys(), iter([1]),
                (each for each in "ab"), attempt.__code__, len, vars(int), sys._getframe())
    for base in classes:
        for arguments in ([b"a"], ["a"], [9], [len], [io.BytesIO()], [1, 1, 1], [int, int], ["b", b"a"], []):
            if type(made := attempt(base, *arguments)) is base and base is not type:
                yield made
                break


def hand_to(function, subject, *first):
    attempt(function, *first, subject)
    attempt(function, *first, subject, subject)
    attempt(function, *first, subject, subject, subject)
    for filler in FILLERS:
        attempt(function, *first, subject, filler)
        attempt(function, *first, filler, subject)
        attempt(function, *first, subject, filler, filler)
    attempt(function, *first, "a", (subject,), {})
    attempt(function, *first, (subject,))


def use(subject):
    for operation in (lambda x: x(), lambda x: x[0], lambda x: [*x], lambda x: f"{x}{x!r}", lambda x: x + x < x,
                      lambda x: x.a, lambda x: {x: 1}, lambda x: not x, lambda x: x | None, lambda x: 1 in x):
        attempt(operation, subject)
    for statement in STATEMENTS:
        attempt(exec, statement, {"x": subject})


STATEMENTS = [compile(text, "use", "exec") for text in (
    "raise x", "raise KeyError from x", "try: 1 / 0\nexcept x: pass", "try: 1 / 0\nexcept* x: pass", "with x: pass",
    "match 1:\n case x(a): pass", "match x:\n case [] | {} | int(): pass", "class A(x): pass", "x.a = 1; del x.a",
    "class A(metaclass=x): pass", "class A: a = x\nA().a; A.a", "class A: pass\nA().__class__ = x")]


def hand_to_own(subject, base):
    """To the methods that may take it as their own."""
    use(subject)
    for owner in {*base.__mro__, type}:
        for method in methods.get(owner, ()):
            if method.__name__ == "__init__":  # that would finish it
                continue
            hand_to(method, subject)
            for filler in FILLERS:
                hand_to(method, filler, subject)


def hand_to_all(subject):
    use(subject)
    for function in functions:
        hand_to(function, subject)
    for sample in finished_objects():
        for method in [*natives_of(type(sample))][::STRIDE]:
            hand_to(method, subject, sample)


def each_stage(base, visit):
    """Visits a subclass at each point where a program can get hold of it. Returns at how many."""
    seen = []

    def see(cls):
        if not seen or seen[-1] is not None:  # a visit may well make it happen again
            seen.append(None)
            visit(cls)
            seen[-1] = cls

    class Failing(type(base)):
        def mro(cls):
            see(cls)
            raise KeyError

    class Naming:
        def __set_name__(self, owner, name):
            see(owner)
            raise KeyError

    attempt(Failing, "A", (base,), {})
    if seen:
        see(seen[0])
    attempt(type(base), "A", (base,), {"a": Naming()})
    return len(seen)


def with_order(base, order):
    """An instance whose class has lost `object`, or itself, from its order."""
    class Odd(type):
        def mro(cls):
            return order(type.mro(cls)) if is_made else type.mro(cls)

    is_made = False
    cls = Odd("A", (base,), {})
    instance = attempt(base.__new__, cls)
    is_made = True
    attempt(setattr, cls, "__bases__", (base,))
    return cls, instance


class Hooked:
    def __init_subclass__(cls):
        del Hooked.__init_subclass__
        hand_to_all(cls)


ORDERS = (lambda order: order[:1], lambda order: order[1:], lambda order: order[:-1], lambda order: order[::-1])
sys.stdout = sys.stderr = io.StringIO()
stages = each_stage(object, hand_to_all) + each_stage(KeyError, hand_to_all)
type("Child", (Hooked,), {})
for order in ORDERS:
    for subject in with_order(object, order):
        hand_to_all(subject)

blanks = 0
for base in classes:
    if base.__name__ == "count":  # it has no end
        continue
    subclass = attempt(type, "A", (base,), {})
    for cls in (base, subclass):
        if (blank := attempt(base.__new__, cls)) is not None:
            blanks += 1
            if cls is base and len(methods[base]) > 3:
                for function in functions:
                    attempt(function, blank)
                    attempt(function, 9, blank)
                    attempt(function, blank, 9)
            for method in methods[base]:  # each on a fresh one, since some would finish it
                for arguments in [(), *((each,) for each in FILLERS), (9, 9), (blank,)]:
                    attempt(method, base.__new__(cls), *arguments)
            hand_to_own(blank, base)
    if subclass is not None and len(methods[base]) > 3:
        stages += each_stage(base, lambda cls: hand_to_own(cls, base))
        for order in ORDERS[:3]:
            for subject in with_order(base, order):
                use(subject)
                for method in methods[base]:
                    attempt(method, subject)
                    attempt(method, subject, attempt(base.__new__, base))

for owner in all_classes:
    if any(type(each) is NATIVE[-1] for each in natives_of(owner)):
        native_base = next(each for each in owner.__mro__ if each in methods)
        if (blank := attempt(native_base.__new__, owner)) is not None:
            hand_to_all(blank)

sys.stdout = sys.__stdout__
print(stages > 150 // STRIDE, blanks > 150 // STRIDE)  # expect: True True
