# The compiler's warnings go through the `warnings` module, and become SyntaxErrors if it says so.
import warnings

with warnings.catch_warnings(record=True) as caught:
    warnings.simplefilter("always")
    compile("x is 1\nassert (x, 1)\n[(1, 2) (3, 4)]\n'\\d'", "<test>", "exec")
for warning in sorted(caught, key=lambda each: each.lineno):
    print(warning.category.__name__, warning.message)
# expect: SyntaxWarning "is" with 'int' literal. Did you mean "=="?
# expect: SyntaxWarning assertion is always true, perhaps remove parentheses?
# expect: SyntaxWarning 'tuple' object is not callable; perhaps you missed a comma?
# expect: SyntaxWarning "\d" is an invalid escape sequence. Such sequences will not work in the future. Did you mean "\\d"? A raw string is also an option.

warnings.simplefilter("error")
try:
    compile("x is 'a'", "<test>", "exec")
except SyntaxError as error:
    print(error)  # expect: "is" with 'str' literal. Did you mean "=="? (<test>, line 1)
