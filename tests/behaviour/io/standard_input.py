# input(), readline() and iteration share one position in standard input.
# stdin: first
# stdin: sécond
# stdin: third
# stdin: 4 5
# stdin: 6
import io
import sys

print(input("prompt: "))  # expect: prompt: first
print(repr(sys.stdin.readline()))  # expect: 'sécond\n'
print(repr(next(sys.stdin)))  # expect: 'third\n'
print(sys.stdin.read().split())  # expect: ['4', '5', '6']
try:
    input()
except EOFError as error:
    print(error)  # expect: EOF when reading a line

sys.stdin = io.StringIO("a\n\nno newline")
print([input(), input(), input()])  # expect: ['a', '', 'no newline']
