# `[::-1]` and list(text) have short cuts, whose results must be those of the long way.
for size in range(20):
    text = "abcdefghijklmnopqrs"[:size]
    for items in (text, text + "é", text + "€", text.encode(), bytearray(text.encode()), list(text), tuple(text)):
        assert items[::-1] == items[len(items) :: -1] and type(items[::-1]) is type(items)
        assert list(items[::-1]) == list(reversed(items)) and list(items) == [item for item in items]
print(len(list("xé€" * 5000)), list("\U0001f600a") == ["\U0001f600", "a"], list(""))


class Shrinker:
    def __index__(self):
        del items[2:]
        return -1


for items in ([1, 2, 3, 4], bytearray(b"abcd")):
    print(items[:: Shrinker()])

# expect: 15000 True []
# expect: [2, 1]
# expect: bytearray(b'ba')
