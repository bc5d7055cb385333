# A replacement is parsed once, for text or for bytes, and a set may be empty or hold everything.
import re


def attempt(action):
    try:
        return action()
    except Exception as error:
        return f"{type(error).__name__}: {error}"


print(re.sub("(a)(b)?", r"[\2\g<1>]", "ab a"))  # expect: [ba] [a]
print(re.sub(b"a", bytearray(rb"\g<0>!"), b"banana"))  # expect: b'ba!na!na!'
print(re.prefixmatch(b"(.)", b"x").expand(rb"\1\1"))  # expect: b'xx'
print(attempt(lambda: re.sub("a", r"\2", "a")))  # expect: PatternError: invalid group reference 2 at position 1
print(re.findall(r"[^\s\S]*x|[\s\S]", "x\n"))  # expect: ['x', '\n']
print(re.search(r"\B", ""))  # expect: <re.Match object; span=(0, 0), match=''>
