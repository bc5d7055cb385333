# Dropped archives are finished before they are read.
import bz2
import csv
import gzip
import io
import json
import os
import pickle
import tempfile
import zipfile

os.chdir(tempfile.mkdtemp())
zipfile.ZipFile("a.zip", "w").writestr("x", "hi")
print(zipfile.ZipFile("a.zip").read("x"))


def w():
    f = gzip.open("b.gz", "wb")
    f.write(b"abc")


w()
print(gzip.open("b.gz").read())
bz2.open("c", "wt").write("q")
print(bz2.open("c", "rt").read())
b = io.BytesIO()
gzip.GzipFile(fileobj=b, mode="wb").write(b"z")
print(gzip.decompress(b.getvalue()))
pickle.dump([1], gzip.open("p", "wb"))
print(pickle.load(gzip.open("p")))
json.dump([1], gzip.open("j", "wt"))
print(json.load(gzip.open("j", "rt")))
csv.writer(gzip.open("v", "wt")).writerow([1, 2])
print(gzip.open("v").read())

# expect: b'hi'
# expect: b'abc'
# expect: q
# expect: b'z'
# expect: [1]
# expect: [1]
# expect: b'1,2\r\n'
