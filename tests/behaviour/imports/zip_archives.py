# An entry of sys.path may be a Zip file.
import struct
import sys

name, text = b"zipped.py", b"VALUE = 7"
details = struct.pack("<14xLLHH", len(text), len(text), len(name), 0)
member = b"PK\3\4" + details + name + text
directory = b"PK\1\2\0\0" + details + bytes(14) + name
with open("bundle.zip", "wb") as bundle:
    bundle.write(member + directory + struct.pack("<4s4xHHLL2x", b"PK\5\6", 1, 1, len(directory), len(member)))
sys.path.append("bundle.zip")
print(__import__("zipped").VALUE)  # expect: 7
