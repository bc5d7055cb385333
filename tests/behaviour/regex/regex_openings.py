# A search finds the first place where a match succeeds, however it skips the others.
import random
import re

PATTERNS = [
    "aab|bba|cab",
    "[ab]ca(b|cc)a",
    r"\b[ab]{3}c?",
    "[ab]{2}c{1,3}?[bc]",
    "(?i)ABC|cB[a ]$",
    "[ab][bc](a|)c",
    "([ab])[ac]b\\1",
    "[ab]c[ab](?=c)|[^a]{9}",
    "[bc]a(?<=ba)cc|\u0100ab",
    "(?:[ab]c){2,}",
]
generator = random.Random(1)
text = "".join(generator.choices("aabbcc ", k=150))
for source in PATTERNS:
    pattern = re.compile(source)
    for start, end in (0, 150), (7, 60), (31, 99), (80, 150), (148, 150):
        tried = (pattern.match(text, place, end) for place in range(start, end))
        expected = next(filter(None, tried), None)
        found = pattern.search(text, start, end)
        assert (found and found.span()) == (expected and expected.span()), source

print(re.findall("aab|abb", "aaabb abb ab"))  # expect: ['aab', 'abb']
