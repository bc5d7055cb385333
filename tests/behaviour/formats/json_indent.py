# Indented output is the same at once as piece by piece.
import json

value = {"b": [1, [], {}, (2.5, None)], "a": {"é": {3: True}}, "c": float("inf")}
for options in {"indent": 2}, {"indent": 0}, {"indent": "\t", "sort_keys": True}, {"indent": 1, "separators": (";", "=")}:
    assert json.dumps(value, **options) == "".join(json.JSONEncoder(**options).iterencode(value))
print(repr(json.dumps([1, {"a": []}], indent=1)))  # expect: '[\n 1,\n {\n  "a": []\n }\n]'
print(repr(json.dumps({(): 1}, indent=1, skipkeys=True)))  # expect: '{}'
print(repr(json.dumps([{1}], indent=1, default=list)))  # expect: '[\n [\n  1\n ]\n]'
try:
    json.dumps(value, indent=2, allow_nan=False)
except ValueError as error:
    print(error)  # expect: Out of range float values are not JSON compliant: inf
