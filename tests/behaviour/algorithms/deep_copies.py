# deepcopy keeps sharing and cycles, honours every hook, and stops at the recursion limit.
import copy
import enum
import pickle


class Node:
    def __init__(self, *children):
        self.children = list(children)
        self.me = self


class Custom:
    def __deepcopy__(self, memo):
        return "custom", copy.deepcopy(shared, memo)


class Stateful:
    def __getstate__(self):
        return [1]

    def __setstate__(self, state):
        self.restored = state


class Slotted:
    __slots__ = ("item",)


Colour = enum.Enum("Colour", "RED")
shared, slotted, constant = [0], Slotted(), (1, ("a", 2.5))
slotted.item = shared
node = Node(shared, {"key": shared}, (shared,), Custom(), Stateful(), slotted, {3, 1}, Colour.RED, constant)
twin = copy.deepcopy(node)
first, mapping, pair, custom, stateful, slots, numbers, colour, same = twin.children
print(twin.me is twin, first is shared, first is mapping["key"] is pair[0] is custom[1] is slots.item)  # expect: True False True
print(stateful.restored, numbers, colour is Colour.RED, same is constant, list(vars(twin)))  # expect: [1] {1, 3} True True ['children', 'me']

ring = ([],)
ring[0].append(ring)
ring_twin = copy.deepcopy(ring)
print(ring_twin[0][0] is ring_twin, ring_twin is ring)  # expect: True False
print(copy.deepcopy([shared], {id(shared): "given"}), copy.copy(node).children is node.children)  # expect: ['given'] True
print(pickle.loads(pickle.dumps(copy.deepcopy)) is copy.deepcopy)  # expect: True

for depth in 400, 600:
    nest = []
    for _ in range(depth):
        nest = [nest]
    try:
        print(len(copy.deepcopy(nest)))  # expect: 1
    except RecursionError:
        print("too deep")  # expect: too deep

# A memo can substitute even what is never copied.
print(copy.deepcopy([Node, 1], {id(Node): "other"}))  # expect: [<class '__main__.Node'>, 1]
