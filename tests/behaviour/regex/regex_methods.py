# The methods of Pattern and Match, on text and on bytes.
import re

pattern = re.compile(r"(?P<key>\w+)=(\d+)?", re.IGNORECASE)
print(pattern)  # expect: re.compile('(?P<key>\\w+)=(\\d+)?', re.IGNORECASE)
found = pattern.search(" a= b=2")
print(found)  # expect: <re.Match object; span=(1, 3), match='a='>
print(found["key"], found.group(0, 2), found.groups("-"), found.span(2))  # expect: a ('a=', None) ('a', '-') (-1, -1)
print(found.groupdict(), found.lastgroup, found.expand(r"<\g<key>>"))  # expect: {'key': 'a'} key <a>
print(pattern.findall("a= b=2"))  # expect: [('a', ''), ('b', '2')]
print([each.span() for each in re.finditer(r"x*", "axb")])  # expect: [(0, 0), (1, 2), (2, 2), (3, 3)]
print(re.split(r"(,)|;", "a,b;c"))  # expect: ['a', ',', 'b', None, 'c']
print(pattern.subn(r"\2:\1\n", "a= b=2"))  # expect: (':a\n 2:b\n', 2)
print(re.sub(rb"b+", lambda each: each[0].upper(), bytearray(b"abbab"), count=1))  # expect: b'aBBab'

for failing in (
    lambda: found.group(3),  # expect: no such group
    lambda: pattern.match(b"a"),  # expect: cannot use a string pattern on a bytes-like object
    lambda: re.sub("b", lambda each: 1, "ab"),  # expect: sequence item 1: expected str instance, int found
):
    try:
        failing()
    except (IndexError, TypeError) as error:
        print(error)

# A match outlives the bytes that it was found in.
subject = bytearray(b"abc")
found = re.search(b"bc", subject)
del subject[2:]
print(found[0])  # expect: b'b'
