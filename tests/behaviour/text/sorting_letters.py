"""Short lists of single characters are sorted in a way of their own."""

import random

chooser = random.Random(1)
wrong = 0
for length in [*range(36)] * 20:
    letters = chooser.choices(chooser.choice(["ab", "\0az\xff", "a\xe9\u20ac", ["a", "", "ab"]]), k=length)
    wrong += sorted(letters) != sorted(letters, key=lambda letter: [ord(each) for each in letter])
print(wrong, "".join(sorted("fathom")), "".join(sorted("fathom", reverse=True)))  # expect: 0 afhmot tomhfa
