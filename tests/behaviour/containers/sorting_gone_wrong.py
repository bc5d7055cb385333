# A sort that fails, or whose list is changed meanwhile, loses no items.
def show_error(action):
    try:
        action()
    except Exception as error:
        print(f"{type(error).__name__}: {error}")


mixed = [3, 1, 2, "a", 0]
show_error(mixed.sort)  # expect: TypeError: '<' not supported between instances of 'str' and 'int'
print(mixed)  # expect: [1, 2, 3, 'a', 0]
numbers = [2, 3, 1]
show_error(lambda: numbers.sort(key=lambda number: numbers.append(0) or number))
# expect: ValueError: list modified during sort
print(numbers)  # expect: [1, 2, 3]


class Fickle:
    turn = 0

    def __lt__(self, other):
        Fickle.turn = (Fickle.turn * 75 + 74) % 65537
        return Fickle.turn % 3 == 0


objects = [Fickle() for _ in range(200)]
print(set(map(id, sorted(objects))) == set(map(id, objects)))  # expect: True
