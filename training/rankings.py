"""Sorting and searching: built-in, by key, and by hand."""
import bisect
import functools
import operator
import random

random.seed(2)
scores = [random.randint(0, 10**6) for _ in range(60000)]
players = [("".join(random.choice("abcdef") for _ in range(5)), score % 100, score / 7) for score in scores[:20000]]


def merge_sort(items):
    if len(items) <= 1:
        return items
    middle = len(items) // 2
    left, right = merge_sort(items[:middle]), merge_sort(items[middle:])
    merged, i, j = [], 0, 0
    while i < len(left) and j < len(right):
        if left[i] <= right[j]:
            merged.append(left[i])
            i += 1
        else:
            merged.append(right[j])
            j += 1
    return merged + left[i:] + right[j:]


def quick_sort(items):
    if not items:
        return []
    pivot, *rest = items
    return quick_sort([x for x in rest if x < pivot]) + [pivot] + quick_sort([x for x in rest if x >= pivot])


def bubble_sort(items):
    for end in range(len(items) - 1, 0, -1):
        for i in range(end):
            if items[i] > items[i + 1]:
                items[i], items[i + 1] = items[i + 1], items[i]
    return items


def locate(items, target):
    low, high = 0, len(items) - 1
    while low <= high:
        middle = (low + high) // 2
        if items[middle] == target:
            return middle
        elif items[middle] < target:
            low = middle + 1
        else:
            high = middle - 1
    return -1


ordered = sorted(scores)
print(merge_sort(scores) == ordered == quick_sort(scores), bubble_sort(scores[:1200])[0])
print(sum(locate(ordered, score) - bisect.bisect_left(ordered, score) + bisect.bisect(ordered, score + 9) for score in scores))
for key in (None, operator.itemgetter(0), lambda p: p[2], lambda p: (-p[1], p[0]), functools.cmp_to_key(lambda a, b: a[1] - b[1])):
    random.shuffle(players)
    players.sort(key=key, reverse=key is None)
board = []
for score in scores:
    bisect.insort(board, score % 5000)
    if len(board) > 60:
        board.remove(board[30]) if score % 2 else board.pop(0)
    if score % 64 in board[:8]:
        board.insert(0, min(board))
        del board[board.index(max(board))]
print(players[0], board[:3], sorted(set(scores))[-1])
