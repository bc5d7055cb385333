"""Strings: methods, slices, characters, building and formatting."""
import string
import textwrap

PROSE = ("The harbour was quiet, and nobody at the café had noticed the tide. Seven boats lay on the mud; "
         "a level-headed gull (aged 12) walked between them! Was it noon? It was, or nearly so.\n")
ROTATION = str.maketrans(string.ascii_lowercase, string.ascii_lowercase[13:] + string.ascii_lowercase[:13])


def shift(text, key):
    result = ""
    for i, letter in enumerate(text):
        if letter.isalpha() and letter.isascii():
            base = ord("A") if letter.isupper() else ord("a")
            result += chr((ord(letter) - base + key[i % len(key)]) % 26 + base)
        elif letter.isdigit() or letter in " \n":
            result += letter
    return result


def longest_unique(text):
    last, start, best = {}, 0, ""
    for i in range(len(text)):
        if last.get(text[i], -1) >= start:
            start = last[text[i]] + 1
        last[text[i]] = i
        if i + 1 - start > len(best):
            best = text[start : i + 1]
    return best


print(len(shift(PROSE * 1200, [3, 1, 4])), longest_unique(PROSE.replace("é", "e") * 1500))
groups, size = {}, 0
for line in (PROSE.replace("é", "e") * 2400 + PROSE * 400).splitlines():
    for word in line.split():
        word = word.strip(string.punctuation).lower()
        if word == word[::-1] or word.startswith(("t", "b")) or word.endswith("ed"):
            groups.setdefault("".join(sorted(word)), []).append(word.upper())
    head, _, tail = line.partition(";")
    size += len(" ".join(reversed(tail.split(" ")))) + head.find("tide") + line.count("a") + line.rindex("was")
    size += len(line.translate(ROTATION).title().encode().decode()) + ("gull" in line) + (head < tail)
print(len(groups), size, len(textwrap.fill(PROSE * 150, 50)))
rows = []
for n in range(35000):
    name, price = "item" + str(n), n * 1.37
    rows.append(f"{n:>6} {name:<12}|{price:9.2f} {n:x} {name!r} {n}")
    rows.append("%s costs %d (%5.1f%%)" % (name, n, price) if n % 2 else "{}: {:,} {p}".format(name, n, p=price))
    if n % 4 == 0:
        rows.append(str([n, name, (price, None)]) + name.center(20, "-") + str(n).zfill(8) + "=" * (n % 9) + name.ljust(9))
print(len("\n".join(rows)))
