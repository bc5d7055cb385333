# A comparison may empty the container that is being searched.
class Clearing:
    def __init__(self, victim):
        self.victim = victim

    def __eq__(self, other):
        self.victim.clear()
        return False

    def __hash__(self):
        return 1


def filled(container, add):
    for _ in range(3):
        add(container, Clearing(container))
    return container


print(1 in filled([], list.append), filled([], list.append).count(1))  # expect: False 0
print(filled([], list.append) == filled([], list.append), filled([], list.append) < [1, 2, 3])  # expect: False True
print(1 in filled(set(), set.add))  # expect: False
