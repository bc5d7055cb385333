# A long slice may share its string's characters, and still acts as a string of its own.
whole = "".join(map(str, range(200)))
rest = whole
while len(rest) > 5:
    rest = rest[7:]
    assert rest == whole[len(whole) - len(rest) :] and hash(rest) == hash("".join(list(rest)))

# Extending a slice disturbs neither its source nor another slice.
built = "x" * 200
for _ in range(50):
    built += "yz"
front, back = built[:-1], built[1:]
longer_front, longer_back, longer = front + "1", back + "2", built + "3"
print(built[-3:], longer_front[-3:], longer_back[-3:], longer[-3:])  # expect: zyz zy1 yz2 yz3

# A slice is as narrow as its own characters.
for first in "é", "т", "😀":
    tail = (first + "a" * 300)[1:]
    assert tail == "a" * 300 and tail.isascii() and {tail: 1}["a" * 300] == 1
print(("😀" + "т" * 300)[1:] == "т" * 300)  # expect: True


class Name(str):
    pass


print(type(Name("a" * 300)[1:]).__name__)  # expect: str
