"""Graphs in dicts, sets, deques and heaps."""
import heapq
from collections import defaultdict, deque

COUNT = 30000
links = defaultdict(list)
for a in range(COUNT):
    for b in (a * 3 + 1, a * 7 + 5, a + 11):
        links[a].append((b % COUNT, (a ^ b) % 17 + 1))


def cheapest(source):
    costs, frontier = {source: 0}, [(0, source)]
    while frontier:
        cost, town = heapq.heappop(frontier)
        if cost > costs[town]:
            continue
        for other, toll in links[town]:
            if cost + toll < costs.get(other, 1 << 60):
                costs[other] = cost + toll
                heapq.heappush(frontier, (cost + toll, other))
    return max(costs.values())


def layers():
    waiting = [0] * COUNT
    for a, edges in links.items():
        for b, _ in edges:
            waiting[b] += b > a
    ready, order = deque(a for a in range(COUNT) if not waiting[a]), []
    while ready:
        a = ready.popleft()
        order.append(a)
        for b, _ in links[a]:
            if b > a:
                waiting[b] -= 1
                if waiting[b] == 0:
                    ready.append(b)
    return order[-3:]


def knight(size):
    moves = [(a, b) for a in (-2, -1, 1, 2) for b in (-2, -1, 1, 2) if abs(a) != abs(b)]
    visited, queue = {(0, 0)}, deque([(0, 0, 0)])
    while queue:
        x, y, depth = queue.popleft()
        for dx, dy in moves:
            nx, ny = x + dx, y + dy
            if 0 <= nx < size and 0 <= ny < size and (nx, ny) not in visited:
                visited.add((nx, ny))
                queue.append((nx, ny, depth + 1))
    return depth


print([cheapest(source) for source in range(4)], layers(), knight(260))
friends = {a: {b % 500 for b, _ in links[a]} | set(range(a % 40, a % 40 + 9)) for a in range(500)}
print(sum(len(friends[a] & friends[b]) + len(friends[a] - friends[b]) + (friends[b] <= friends[a]) for a in friends for b in range(100)))
print(len({frozenset(group) for group in friends.values()}), heapq.nsmallest(3, links, key=lambda a: links[a][0]))
