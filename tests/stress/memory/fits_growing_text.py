# expect: ok
# A string cannot be moved, so nothing that stays may be put right after one that keeps growing.
text = ""
kept = []
for number in range(190):
    text += chr(32 + number % 90) * 1_000_000
    kept.append(bytes([number]) * 100_000)
assert text[::1_000_000] == "".join(chr(32 + number % 90) for number in range(190))
