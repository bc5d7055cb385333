"""Built-in iterators, nested, while what they walk changes."""


def walk(numbers, text, flags, table, turn):
    total = 0
    for index, (number, letter, flag) in enumerate(zip(numbers, text, flags), 5):
        total += index * number + ord(letter) + flag
    for number, place in zip(reversed(numbers), range(9, 0, -2)):
        total += number * place
        if turn % 1000 == 999 and len(numbers) > 3:
            del numbers[-2:]
    shared = iter(text)
    for first, second in zip(shared, shared):
        total += ord(first) - 2 * ord(second)
    for index, (key, value) in enumerate(table.items()):
        table[key] = (value + index) % 7
        total += value
    return total + len(list(shared))


numbers, table, total = list(range(12)), dict.fromkeys(range(6), 1), 0
for turn in range(9000):
    total += walk(numbers, "abcdefg" if turn < 8000 else "abc\u00e9\u20acfg", bytearray(b"\1\0\1\1\0"), table, turn)
    if turn % 3000 == 2999:
        del table[turn // 3000]
print(total, table)

try:
    for turn in range(40000):
        for key in table:
            if turn == 39000:
                table[key + 100] = 0
except RuntimeError as error:
    print(turn, error)
# expect: 9736581 {3: 4, 4: 2, 5: 0}
# expect: 39000 dictionary changed size during iteration
