# Pattern code that the library did not write is checked before it can run.
import _sre

SUCCESS, BRANCH, IN, JUMP, LITERAL, MARK, REPEAT_ONE = 1, 7, 13, 15, 16, 17, 24

print(_sre.compile("", 0, [LITERAL, 97, SUCCESS], 0, {}, ()).search("ba").span())  # expect: (1, 2)
for code in (
    [],
    [LITERAL, SUCCESS],
    [MARK, 99, SUCCESS],
    [JUMP, 1000, SUCCESS],
    [IN, 1000, SUCCESS],
    [BRANCH, 3, JUMP, 1000, 0, SUCCESS],
    [REPEAT_ONE, 6, 2, 1, LITERAL, 97, SUCCESS, SUCCESS],
):
    try:
        _sre.compile("", 0, code, 0, {}, ())
    except RuntimeError as error:
        assert str(error) == "invalid SRE code"
    else:
        raise AssertionError(code)
