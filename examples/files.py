"""A program sees its own /tmp, and only those folders of the machine that it was granted.

scripts/run examples/files.py
scripts/run --allow-read . examples/files.py
"""

from pathlib import Path

note = Path("/tmp/note.txt")
note.write_text("This file is in memory, and goes when the run ends.")
print(note.read_text())

try:
    print("LICENSE begins:", Path("LICENSE").read_text().splitlines()[0])
except OSError as error:
    print(error)
