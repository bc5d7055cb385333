# Text files encode, translate newlines, and write a byte order mark only at their start.
from pathlib import Path

for mode in "wa":
    with open("file", mode, encoding="utf-8-sig", newline="\r\n") as file:
        file.write("é\n")
print(Path("file").read_bytes())  # expect: b'\xef\xbb\xbf\xc3\xa9\r\n\xc3\xa9\r\n'
print(repr(Path("file").read_text("utf-8-sig")))  # expect: 'é\né\n'
print(ascii(Path("file").read_text("ascii", "ignore")))  # expect: '\n\n'

Path("file").write_bytes(b"ok\xc3")
print(Path("file").read_text("latin-1"))  # expect: okÃ
try:
    Path("file").read_text("utf-8")
except UnicodeDecodeError as error:
    print(error)  # expect: 'utf-8' codec can't decode byte 0xc3 in position 2: unexpected end of data
