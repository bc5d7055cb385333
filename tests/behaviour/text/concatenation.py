# Long strings are extended in place, which no earlier string may notice.
base = "x" * 200
for piece in "abcdefgh":
    base += piece
left = base + "left"
right = base + "right"
wide = left + "€"
accented = right + "é"
print(base[-3:], left[-5:], right[-6:], wide[-3:], accented[-3:], right.isascii(), accented.isascii())
# expect: fgh hleft hright ft€ hté True False
print(base + base == base * 2, {left: 1}["x" * 200 + "abcdefghleft"])  # expect: True 1

text = ""
stages = []
for piece in ("a", "é", "€", "😀"):
    for _ in range(300):
        text += piece
    stages.append(text)
print([(len(stage), stage[-1], stage.count("a")) for stage in stages])
# expect: [(300, 'a', 300), (600, 'é', 300), (900, '€', 300), (1200, '😀', 300)]
