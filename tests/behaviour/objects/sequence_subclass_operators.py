# Which of a sequence's own `+` and `*` and the other operand's goes first depends on what a subclass overrides.
class Other:
    def __radd__(self, other):
        return "other's"

    __rmul__ = __radd__


class Count:
    def __index__(self):
        return 2


def decline(self, other):
    return NotImplemented


def attempt(statement, base, *overridden):
    names = {"x": type("Sub", (base,), dict.fromkeys(overridden, decline))("a"), "other": Other(), "count": Count()}
    try:
        exec(statement, names)
        print(repr(names["x"]))
    except TypeError as error:
        print(error)


attempt("x = x + other", list)  # expect: "other's"
attempt("x = x + other", list, "__radd__")  # expect: can only concatenate list (not "Other") to list
attempt("x = x + other", str, "__radd__")  # expect: can only concatenate str (not "Other") to str
attempt("x += other", list)  # expect: 'Other' object is not iterable
attempt("x += other", tuple)  # expect: "other's"
attempt("x += [1]", list, "__iadd__")  # expect: ['a', 1]
attempt("x = x * other", tuple)  # expect: "other's"
attempt("x = x * other", tuple, "__rmul__")  # expect: 'Other' object cannot be interpreted as an integer
attempt("x = [1] * x", tuple)  # expect: can't multiply sequence by non-int of type 'Sub'
attempt("x = [1] * x", tuple, "__mul__")  # expect: 'list' object cannot be interpreted as an integer
attempt("x *= other", list)  # expect: "other's"
attempt("x *= 2", list, "__imul__")  # expect: ['a', 'a']
attempt("x = count * x", list)  # expect: ['a', 'a']
attempt("count *= x", list)  # expect: unsupported operand type(s) for *=: 'Count' and 'Sub'
attempt("n = 2; n *= x; x = n", list)  # expect: ['a', 'a']
