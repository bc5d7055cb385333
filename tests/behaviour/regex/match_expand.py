# Match.expand() fills a template as sub() does.
import re

match = re.match(r"(?P<word>\w+)(!)?", "привет there")
print(match.expand(r"<\g<word>|\2|\g<0>>"), match.expand("plain"), repr(match.expand(r"\n")))  # expect: <привет||привет> plain '\n'
print(re.match(b"(a)", b"a").expand(rb"\1\1"))  # expect: b'aa'
try:
    match.expand(r"\3")
except re.error as error:
    print(error)  # expect: invalid group reference 3 at position 1
