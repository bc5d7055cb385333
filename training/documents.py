"""Nested data: json, pickle, copy, csv, struct and walking by type."""
import copy
import csv
import io
import json
import pickle
import struct


def recipe(n):
    return {
        "title": f'Soup "{n}"' if n % 5 else f"Crème {n}\n",
        "serves": n % 8,
        "rating": n % 50 / 10,
        "vegan": n % 3 == 0,
        "source": None,
        "steps": [{"minutes": k * 5, "tools": ["pot", "spoon"][: k % 3]} for k in range(n % 5)],
    }


def flatten(value, path, out):
    if isinstance(value, dict):
        for key, item in value.items():
            flatten(item, f"{path}.{key}", out)
    elif isinstance(value, (list, tuple)):
        for index, item in enumerate(value):
            flatten(item, path + "/" + str(index), out)
    elif type(value) is not bool and value is not None:
        out[path] = value
    return out


def describe(step):
    match step:
        case {"minutes": 0}:
            return "now"
        case {"tools": [tool], "minutes": int(minutes)} if minutes > 1:
            return tool
        case {"tools": ["pot" | "pan", *others]}:
            return others[0]
        case _:
            return ""


book = [recipe(n) for n in range(9000)]
for _ in range(3):
    assert json.loads(json.dumps(book)) == book == pickle.loads(pickle.dumps(book))
print(sum(len(json.loads(json.dumps(page, sort_keys=True))) for page in book), len(json.dumps(book[:1500], indent=2)))
flat = flatten(book, "", {})
print(len(flat), copy.deepcopy(book[:2500]) == book[:2500], sum(len(describe(step)) for page in book for step in page["steps"]))
sheet = io.StringIO()
csv.writer(sheet).writerows(flat.items())
print(sum(len(row[1]) for row in csv.reader(sheet.getvalue().splitlines(True))))
packed = bytearray()
for page in book * 4:
    packed.extend(struct.pack("<if", page["serves"], page["rating"]))
    packed[-1] ^= packed[len(packed) // 2] & 1
print(sum(serves for serves, _ in struct.iter_unpack("<if", packed)), sum(bytes(packed)), len(bytes(packed).split(b"\0")))
