# The methods and operators of list, and their errors.
def show_error(action):
    try:
        action()
    except Exception as error:
        print(f"{type(error).__name__}: {error}")


items = [3, 1, 2]
items.append(4)
items.insert(-100, 0)
items.extend(items)
items += "ab"
print(items)  # expect: [0, 3, 1, 2, 4, 0, 3, 1, 2, 4, 'a', 'b']
print(items.pop(), items.pop(0), items.pop(-2), items.count(1), items.index(1, 2))  # expect: b 0 4 2 6
items.remove(3)
items.reverse()
print(items, [0, 1] * 3, 2 * [[]], [1] * -1, [1, 2] < [1, 3], [1, [2]] == [1.0, [2]])
# expect: ['a', 2, 1, 3, 0, 4, 2, 1] [0, 1, 0, 1, 0, 1] [[], []] [] True True
items.append(items)
print(items)  # expect: ['a', 2, 1, 3, 0, 4, 2, 1, [...]]
show_error(lambda: [].pop())  # expect: IndexError: pop from empty list
show_error(lambda: [1].pop(1))  # expect: IndexError: pop index out of range
show_error(lambda: [1].index("x"))  # expect: ValueError: list.index(x): x not in list
show_error(lambda: [1].remove(2))  # expect: ValueError: list.remove(x): x not in list
show_error(lambda: items + (2,))  # expect: TypeError: can only concatenate list (not "tuple") to list
show_error(lambda: [1] * 2.0)  # expect: TypeError: can't multiply sequence by non-int of type 'float'
