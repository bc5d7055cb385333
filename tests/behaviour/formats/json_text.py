# JSON in both directions: scalars, hooks, errors and depth.
import json

print(json.loads('[0, -12, 1.5, -0.0, 1e3, 12345678901234567890]'))  # expect: [0, -12, 1.5, -0.0, 1000.0, 12345678901234567890]
print(ascii(json.loads(r'"a\n\u00e9\ud83d\ude00\ud83d"')))  # expect: 'a\n\xe9\U0001f600\ud83d'
print(json.loads('{"a": 1.5, "a": NaN}', object_pairs_hook=list, parse_float=str))  # expect: [('a', '1.5'), ('a', nan)]
print(json.dumps({"é": (None, True, 1e22), 2: "😀\x7f"}))  # expect: {"\u00e9": [null, true, 1e+22], "2": "\ud83d\ude00\u007f"}
print(json.dumps({"b": {1}, "a": "é"}, sort_keys=True, default=list, ensure_ascii=False))  # expect: {"a": "é", "b": [1]}

for text in (
    "[1,]",  # expect: Illegal trailing comma before end of array: line 1 column 3 (char 2)
    '{"a" 1}',  # expect: Expecting ':' delimiter: line 1 column 6 (char 5)
    '"abc',  # expect: Unterminated string starting at: line 1 column 1 (char 0)
    r'"\u12x4"',  # expect: Invalid \uXXXX escape: line 1 column 3 (char 2)
):
    try:
        json.loads(text)
    except json.JSONDecodeError as error:
        print(error)

# A cycle is found however deep it begins.
for depth in (0, 40):
    nested = cycle = []
    cycle.append(cycle)
    for _ in range(depth):
        nested = [nested]
    try:
        json.dumps(nested)
    except ValueError as error:
        assert str(error) == "Circular reference detected"
    else:
        raise AssertionError(depth)

try:
    json.loads("[" * 200_000)
except RecursionError as error:
    print(str(error).partition(" while ")[2])  # expect: decoding a JSON array from a unicode string
