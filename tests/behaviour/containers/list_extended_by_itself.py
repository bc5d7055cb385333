# A subclass of list that is extended by itself goes through its own `__iter__`, and still ends.
class Plain(list):
    pass


class Backward(list):
    def __iter__(self):
        return reversed(self)


for kind in (list, Plain, Backward):
    items = kind([1, 2])
    items += items
    print(items)
# expect: [1, 2, 1, 2]
# expect: [1, 2, 1, 2]
# expect: [1, 2, 1, 2]
