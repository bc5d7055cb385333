# A local is checked wherever some path leaves it unbound.
def attempt(function, *arguments):
    try:
        return function(*arguments)
    except NameError as error:
        return type(error).__name__


def one_branch(flag):
    if flag:
        x = 1
    return x


def empty_loop(items):
    for x in items:
        pass
    return x


def deleted_on_an_earlier_turn():
    x = 1
    for _ in range(2):
        x + 1  # noqa: F821
        del x  # noqa: F821


def handler_before_assignment():
    try:
        x = 1 // 0
    except ZeroDivisionError:
        return x


def handler_name():
    error = None
    try:
        raise ValueError
    except ValueError as error:  # noqa: F841
        pass
    return error


def deleted_in_finally():
    x = 1
    while True:
        try:
            break
        finally:
            del x
    return x  # noqa: F821


def short_circuit(flag):
    flag and (x := 1)
    return x


def empty_cell():
    def inner():
        return x

    inner()
    x = 1


assert attempt(one_branch, True) == 1
assert attempt(one_branch, False) == "UnboundLocalError"
assert attempt(empty_loop, [5]) == 5
assert attempt(empty_loop, []) == "UnboundLocalError"
assert attempt(short_circuit, False) == "UnboundLocalError"
assert attempt(empty_cell) == "NameError"
for function in (deleted_on_an_earlier_turn, handler_before_assignment, handler_name, deleted_in_finally):
    assert attempt(function) == "UnboundLocalError", function

many = "".join(f"    v{i} = {i}\n" for i in range(300))
exec(f"def wide(flag):\n{many}    if flag: del v299\n    return v299")
assert attempt(wide, False) == 299  # noqa: F821
assert attempt(wide, True) == "UnboundLocalError"  # noqa: F821
