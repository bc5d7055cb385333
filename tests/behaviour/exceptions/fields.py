# The exceptions that have fields of their own.
def attempt(action):
    try:
        print(action())
    except Exception as error:
        print(type(error).__name__, error)


print(StopIteration(1, 2).value, StopIteration().value, SystemExit().code, SystemExit(1, 2).code)
# expect: 1 None None (1, 2)
error = ImportError("gone", name="module", path="file")
print(error, error.msg, error.name, error.path, error.__reduce__()[2])
# expect: gone gone module file {'name': 'module', 'path': 'file'}
attempt(lambda: ImportError(other=1))  # expect: TypeError ImportError() got an unexpected keyword argument 'other'
print(AttributeError("a", name="b", obj=1).obj, NameError("a", name="b").name)  # expect: 1 b
print(SyntaxError("bad", ("folder/file.py", 3, 1, "text")), SyntaxError("bad").lineno)
# expect: bad (file.py, line 3) None
attempt(lambda: SyntaxError("bad", (1, 2)))  # expect: TypeError function takes at least 4 arguments (2 given)
print(repr(OSError(2, "No", "a")), OSError(2, "No", "a", None, "b"), OSError("plain").errno)
# expect: FileNotFoundError(2, 'No') [Errno 2] No: 'a' -> 'b' None
print(BlockingIOError(11, "Again", 5).characters_written, OSError(13, "No", "a").__reduce__()[1])
# expect: 5 (13, 'No', 'a')
print(UnicodeEncodeError("ascii", "aé", 1, 2, "too high"))
# expect: 'ascii' codec can't encode character '\xe9' in position 1: too high
print(UnicodeDecodeError("utf-8", bytearray(b"\xff\xfe"), 0, 2, "invalid"))
# expect: 'utf-8' codec can't decode bytes in position 0-1: invalid
print(UnicodeTranslateError("€", 0, 1, "unmapped"))
# expect: can't translate character '\u20ac' in position 0: unmapped
attempt(lambda: UnicodeEncodeError("ascii"))  # expect: TypeError function takes exactly 5 arguments (1 given)


class Wrapped(OSError):
    def __init__(self, path):
        super().__init__(2, "Missing", path)


print(Wrapped("file"), Wrapped("file").args)  # expect: [Errno 2] Missing: 'file' (2, 'Missing')
