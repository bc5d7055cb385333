# Descriptors share their position when duplicated, and can redirect standard output.
# ending: exit 3
import errno
import os

first = os.open("file", os.O_RDWR | os.O_CREAT)
second = os.dup(first)
print(os.write(first, b"abc"), os.lseek(second, -2, os.SEEK_CUR), os.read(first, 10**9))  # expect: 3 1 b'bc'
os.close(first)
try:
    os.fstat(first)
except OSError as error:
    print(errno.errorcode[error.errno], flush=True)  # expect: EBADF

saved = os.dup(1)
os.dup2(second, 1)
print("def", flush=True)
os.dup2(saved, 1)
print(open("file").read().strip(), flush=True)  # expect: abcdef

try:
    os._exit(3)
finally:
    print("not reached")
