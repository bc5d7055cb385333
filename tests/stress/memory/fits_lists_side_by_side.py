# expect: ok
# Neither list can grow where it lies, and there is no room for a copy.
first, second = [], []
for number in range(13_000_000):
    first.append(number)
    second.append(-number)
assert sum(first) == -sum(second) == 13_000_000 * 12_999_999 // 2
