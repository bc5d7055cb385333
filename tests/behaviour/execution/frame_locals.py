import functools
import sys


def write_through():
    plain, shared = 1, 2
    variables = sys._getframe().f_locals
    snapshot = locals()
    variables["plain"] = 10
    variables["shared"] = 20
    variables["extra"] = 30
    exec("plain = 0")
    return plain, (lambda: shared)(), snapshot["plain"], locals()["extra"]


print(write_through())  # expect: (10, 20, 1, 30)


@functools.wraps(write_through)
def renamed():
    step = 1
    try:
        yield step
        yield step
    except GeneratorExit:
        return "closed"


generator = renamed()
print(generator.__name__, generator.gi_state, next(generator))  # expect: write_through GEN_CREATED 1
generator.gi_frame.f_locals["step"] = [5]
print(generator.gi_frame.f_generator is generator, next(generator))  # expect: True [5]
print(generator.close(), generator.gi_state)  # expect: closed GEN_CLOSED

try:
    [1 / hidden for hidden in (0,)]
except ZeroDivisionError:
    print(sys._getframe().f_locals is globals())  # expect: True
