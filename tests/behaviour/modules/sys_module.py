# The sys module's facts, limits and hooks.
import sys


def attempt(action):
    try:
        print(action())
    except Exception as error:
        print(type(error).__name__, error)


print(sys.version_info[:2], sys.version_info.major, sys.maxsize, sys.float_info.epsilon, sys.hash_info.modulus)
# expect: (3, 15) 3 9223372036854775807 2.220446049250313e-16 2305843009213693951
print(sys.exc_info(), "math" in sys.stdlib_module_names, "sys" in sys.builtin_module_names)
# expect: (None, None, None) True True
try:
    raise KeyError(1)
except KeyError:
    print(repr(sys.exception()), sys.exc_info()[2].tb_frame is sys._getframe())  # expect: KeyError(1) True
try:
    sys.exit((1, 2))
except SystemExit as stop:
    print(stop.code)  # expect: (1, 2)
attempt(lambda: sys.setrecursionlimit(0))  # expect: ValueError recursion limit must be greater or equal than 1
attempt(lambda: sys.set_int_max_str_digits(5))  # expect: ValueError maxdigits must be >= 640 or 0 for unlimited
attempt(lambda: sys._getframe(1000))  # expect: ValueError call stack is not deep enough
attempt(lambda: type(sys.version_info)())  # expect: TypeError cannot create 'sys.version_info' instances
attempt(lambda: sys.absent)  # expect: AttributeError module 'sys' has no attribute 'absent'
print(sys.intern("".join(["a", " b"])) is sys.intern("a b"))  # expect: True
events = []
sys.addaudithook(lambda event, arguments: event == "mine" and events.append(arguments))
sys.audit("mine", 1, 2)
print(events)  # expect: [(1, 2)]
