"""Hot code that adds to dicts, sets and deques, takes from them, and searches short sequences."""

from collections import defaultdict, deque


class Node:
    pass


def run(count):
    nodes = [Node() for _ in range(8)]
    sums, groups, table, members = defaultdict(int), defaultdict(list), {}, set()
    queue, recent, total = deque(), deque(maxlen=3), 0
    for turn in range(count):
        sums[turn % 5 - 2, turn % 3 - 2] += turn
        key = (turn % 4, "k")
        groups[key].append(turn)
        if turn < 4 and list(groups)[-1] is not key:
            return "another key"
        total += table.setdefault([1, 1.0, True, -1, -2, None, nodes[turn % 8]][turn % 7], turn)
        if turn % 11 == 0:
            total += table.pop(1, 0)
        members.add((turn % 9, -1, -2))
        members.discard(((turn + 4) % 9, -1, -2))
        queue.append(turn) if turn % 3 else queue.appendleft(turn)
        recent.append(turn)
        while len(queue) > (count - turn) % 600:
            total += queue.popleft() if turn % 2 else queue.pop()
        probe = turn % 6 if turn < count - 50 else turn % 6 / 1
        total += (probe in (1, 3, 5)) + (probe in [0, 2.0]) + ("abc"[turn % 3] in "cb") + ((turn % 3, probe) < (1, 3))
    return total, sorted(sums.items())[::7], len(table), sorted(members), recent


print(*run(20000), sep="\n")
# expect: 303975821
# expect: [((-2, -2), 13336665), ((0, -1), 13326001), ((2, 0), 13335332)]
# expect: 12
# expect: [(0, -1, -2), (1, -1, -2), (6, -1, -2), (7, -1, -2), (8, -1, -2)]
# expect: deque([19997, 19998, 19999], maxlen=3)
