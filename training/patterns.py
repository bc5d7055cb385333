"""Regular expressions: compiling, matching, searching, splitting and substituting."""
import re

NOTE = ("On 2019-03-{0:02} Ana Lind <ana{0}@example.org> paid $1,{0:03}.50 for **item {0}**, "
        "see [the the page](docs/page_{0}.html) or call 555-01{0:02}.  CamelCaseName follows.")
notes = [NOTE.format(n % 29) for n in range(6000)]
TOKEN = re.compile(r"(?P<number>\d+(?:\.\d*)?)|(?P<name>[A-Za-z_]\w*)|(?P<space>\s+)|(?P<other>.)")
size = 0
for note in notes:
    if found := re.search(r"(\d{4})-(\d\d)-(\d\d)", note):
        size += sum(map(int, found.groups())) + found.end()
    size += len(re.findall(r"[\w.]+@\w+\.(?:org|com)", note)) + len(re.split(r"[,.]\s*", note))
    size += len(re.sub(r"\*\*(.+?)\*\*", r"<b>\1</b>", note)) + len(re.sub(r"\s+", " ", note))
    size += len(re.sub(r"(?<=[a-z])([A-Z])", lambda match: "_" + match.group(1).lower(), note))
    size += bool(re.search(r"\b(\w+) \1\b", note)) + bool(re.match(r"^on .*FOLLOWS\.$", note, re.IGNORECASE))
    size += bool(re.fullmatch(r"(?:[^\[\]]*\[[^\]]*\])*[^\[\]]*", note)) + len(re.findall(r"\w+", note))
for note in notes[:2000]:
    size += sum(len(match[0]) for match in TOKEN.finditer(note) if match.lastgroup != "space")
for n in range(500):
    size += bool(re.compile(rf"(item|page)[ _]{n}(?!\d)[a-z*.]{{1,{n + 1}}}").search(notes[n]))
print(size)
