"""Many small objects: a balanced tree, linked lists and their traversals."""


class Tree:
    __slots__ = ("key", "left", "right", "height")

    def __init__(self, key):
        self.key = key
        self.left = self.right = None
        self.height = 1


class Link:
    def __init__(self, value=0, following=None):
        self.value = value
        self.following = following


def height(tree):
    return tree.height if tree else 0


def measured(tree):
    tree.height = 1 + max(height(tree.left), height(tree.right))
    return tree


def insert(tree, key):
    if tree is None:
        return Tree(key)
    if key < tree.key:
        tree.left = insert(tree.left, key)
    elif key > tree.key:
        tree.right = insert(tree.right, key)
    balance = height(tree.left) - height(tree.right)
    if balance > 1:
        top = tree.left
        tree.left = top.right
        top.right = measured(tree)
        return measured(top)
    if balance < -1:
        top = tree.right
        tree.right = top.left
        top.left = measured(tree)
        return measured(top)
    return measured(tree)


def keys(tree):
    if tree is not None:
        yield from keys(tree.left)
        yield tree.key
        yield from keys(tree.right)


def merge(a, b):
    head = tail = Link()
    while a and b:
        if a.value <= b.value:
            tail.following, a = a, a.following
        else:
            tail.following, b = b, b.following
        tail = tail.following
    tail.following = a or b
    return head.following


def chain(values):
    head = None
    for value in reversed(values):
        head = Link(value, following=head)
    return head


root = None
for n in range(40000):
    root = insert(root, n * 7919 % 100003)
kept = []
for turn in range(12):
    values = list(keys(root))
    kept = [*kept[-4:], merge(chain(values[::2]), chain(values[1::2]))]
print(root.height, len(values), kept[-1].following.value)
