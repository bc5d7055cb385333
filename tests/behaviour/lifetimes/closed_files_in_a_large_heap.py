# Archives that are closed in good order cost no search of the heap, and one that is dropped is still finished.
# options: --time-limit 60
import gzip
import io
import os
import tempfile
import zipfile

os.chdir(tempfile.mkdtemp())
ballast = {number: [number] for number in range(300_000)}
for _ in range(500):
    with gzip.open("a.gz", "wt") as file:
        file.write("a")
    with gzip.open("a.gz", "rt") as file:
        assert file.read() == "a"
    with zipfile.ZipFile(io.BytesIO(), "w") as archive:
        archive.writestr("b", "b")

gzip.open("a.gz", "wt").write("dropped")
print(gzip.open("a.gz", "rt").read())

# expect: dropped
