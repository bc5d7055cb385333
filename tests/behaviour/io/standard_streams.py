# The standard streams are ordinary stacks of streams, over the descriptors 0, 1 and 2.
# stdin: 1 2 3
import io
import os
import sys

print(sys.stdout)  # expect: <_io.TextIOWrapper name='<stdout>' mode='w' encoding='utf-8'>
print(sys.stdin.buffer)  # expect: <_io.BufferedReader name='<stdin>'>
print(sys.stderr.errors, sys.stderr.fileno(), sys.stdout.isatty())  # expect: backslashreplace 2 False
print(isinstance(sys.stdout, io.TextIOBase), open is io.open)  # expect: True True
print(open(0).read().split(), flush=True)  # expect: ['1', '2', '3']
sys.stdout.buffer.write(b"bytes\n")  # expect: bytes
sys.stdout.flush()
os.write(1, b"descriptor\n")  # expect: descriptor

sys.stdout = io.TextIOWrapper(sys.stdout.detach(), encoding="ascii", errors="replace")
print("é")  # expect: ?
sys.stdout.reconfigure(encoding="utf-8")
print("é")  # expect: é
