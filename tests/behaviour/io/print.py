# print() converts each item, and writes the pieces one by one to any object that has write().
import io
import sys

print(1, "a", None, [2.5], sep="|", end="!\n")  # expect: 1|a|None|[2.5]!
print()  # expect:
print("é€😀")  # expect: é€😀


class Recorder:
    def __init__(self):
        self.calls = []

    def write(self, text):
        self.calls.append(text)

    def flush(self):
        self.calls.append("flush")


recorder = Recorder()
print(1, 2, file=recorder, flush=True)
print(recorder.calls)  # expect: ['1', ' ', '2', '\n', 'flush']

# An attribute of the instance hides the native method.
memory = io.StringIO()
memory.write = recorder.calls.append
print("hidden", end="", file=memory)
print(repr(memory.getvalue()), recorder.calls[-2])  # expect: '' hidden

try:
    print(sep=1)
except TypeError as error:
    print(error)  # expect: sep must be None or a string, not int

sys.stdout = None
print("goes nowhere")
del sys.stdout
try:
    print()
except RuntimeError as error:
    sys.stdout = sys.__stdout__
    print(error)  # expect: lost sys.stdout
