import gc


class Node:
    pass


def holder(item):
    yield


target = Node()
box, generator = [target], holder(target)
referrers = gc.get_referrers(target)
print([any(each is known for each in referrers) for known in (box, generator, globals(), target)])
# expect: [True, True, True, False]
print(sum(type(each) is Node for each in gc.get_objects()))  # expect: 1
