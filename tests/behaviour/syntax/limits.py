# Source that is nested or chained too far is refused with an exception.
def outcome(source):
    try:
        compile(source, "<test>", "exec")
    except SyntaxError as error:
        return error.msg
    except RecursionError:
        return "too deep"
    return "compiled"


def nested(header, depth):
    return "".join(" " * level + header + "\n" for level in range(depth)) + " " * depth + "pass"


assert outcome(nested("while x:", 20)) == outcome(nested("if x:", 99)) == outcome("x" + " + x" * 1000) == "compiled"
print(outcome("(" * 201 + ")" * 201))  # expect: too many nested parentheses
print(outcome(nested("if x:", 100)))  # expect: too many levels of indentation
print(outcome(nested("while x:", 60)))  # expect: too many statically nested blocks
print(outcome("x" + " + x" * 5000), outcome("x" + ".y" * 5000))  # expect: compiled compiled
print(outcome("x" + " + x" * 100_000), outcome("x" + ".y" * 100_000))  # expect: too deep too deep
assert outcome("1" * 4300) == "compiled"
assert outcome("1" * 4301).startswith("Exceeds the limit (4300 digits)")
