# input() and print() take short cuts with short lines, and must still see each change to the streams.
import io
import sys

lines = ["x" * size for size in range(70)] * 9 + ["é", "last"]
with open("lines.txt", "w", encoding="utf-8") as file:
    print(*lines, sep="\n", end="", file=file)
with open("lines.txt", encoding="utf-8") as sys.stdin:
    print([input() if index % 3 else sys.stdin.readline().removesuffix("\n") for index in range(len(lines))] == lines)
with open("lines.txt", encoding="utf-8") as sys.stdin:
    print([input(), input(), sys.stdin.readline(1), input()])
for change in (lambda: None, lambda: delattr(sys, "stdin"), lambda: setattr(sys, "stdin", io.StringIO("new\n"))):
    change()
    try:
        print(input())
    except (ValueError, RuntimeError) as error:
        print(type(error).__name__)


class Meddler:
    def __init__(self, action):
        self.action = action

    def __str__(self):
        self.action()
        return "meddler"


print(1, "two", Meddler(lambda: print("inside", end="|")), -3, "é", 4.5, True, sep=", ")
print(*range(10**17, 10**17 + 5), "y" * 63, "z" * 64)
try:
    print("before", Meddler(lambda: 1 / 0))
except ZeroDivisionError:
    print("raised")

with open("lines.txt", "w") as file:
    print(1, Meddler(lambda: file.reconfigure(newline="\r\n")), 2, sep="\n", file=file)
    try:
        print(3, Meddler(file.close), 4, file=file)
    except ValueError as error:
        print(error)
with open("lines.txt", "rb") as file:
    print(file.read())

for memory in (io.StringIO(), io.StringIO("€€€€€€€€€€"), io.StringIO(newline="\r\n")):
    print(1, "é", Meddler(lambda: memory.write("!")), 2, file=memory)
    print(ascii(memory.getvalue()))
    try:
        print(3, Meddler(memory.close), file=memory)
    except ValueError as error:
        print(error)

# expect: True
# expect: ['', 'x', 'x', 'x']
# expect: ValueError
# expect: RuntimeError
# expect: new
# expect: 1, two, inside|meddler, -3, é, 4.5, True
# expect: 100000000000000000 100000000000000001 100000000000000002 100000000000000003 100000000000000004 yyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyy zzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzz
# expect: before raised
# expect: I/O operation on closed file.
# expect: b'1\nmeddler\r\n2\r\n3 '
# expect: '1 \xe9 !meddler 2\n'
# expect: I/O operation on closed file
# expect: '1 \xe9 !meddler 2\n'
# expect: I/O operation on closed file
# expect: '1 \xe9 !meddler 2\r\n'
# expect: I/O operation on closed file
