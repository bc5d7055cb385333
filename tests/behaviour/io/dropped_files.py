# A file that is dropped without being closed loses nothing, and gives its descriptor back.
import os

open("file", "w").write("kept")
print(os.path.getsize("file"), open("file").read())  # expect: 4 kept

for _ in range(1100):
    open("file", "ab", buffering=0).write(b".")
print(os.path.getsize("file"))  # expect: 1104
