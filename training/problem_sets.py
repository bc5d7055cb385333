"""Small tasks that read numbers of every length, rows of digits and words, as text and as bytes."""
import bisect
import heapq
import io
import os
import sys
import tempfile


def write_questions(file):
    state = 1
    for row in range(12000):
        state = (state * 6364136223846793005 + 1442695040888963407) % 2**64
        print(state >> 58, state >> 45, (state >> 34) - 2**29, state % 10 ** (row % 18 + 1), file=file)
        print(state >> 40, file=file)
        print(bin(state >> row % 40 + 8)[2:], file=file)
    print(*(number * 7919 % 1000003 for number in range(60000)), file=file)


def answer(read, blank):
    jobs, waiting, total = [], [], 0
    for _ in range(12000):
        kind, start, cost, weight = list(map(int, read().split()))
        deadline = int(read())
        row = read().strip()
        jobs.append((kind, cost, start))
        heapq.heappush(waiting, [kind, deadline])
        total += sum(map(int, str(deadline))) + list(row).count(row[0]) + (row == row[::-1])
        print(total % 1000000007, weight / 2 > cost)
    marks = [int(word) for word in read().rstrip().split(blank)]
    jobs.sort()
    ordered = sorted(marks)
    while waiting:
        kind, deadline = heapq.heappop(waiting)
        print(bisect.bisect(jobs, (kind, deadline)), bisect.bisect_left(ordered, deadline // 16))
    for mark in marks[:3000:10]:
        marks.remove(mark)
    print(" ".join(map(str, marks[::-1])))


with tempfile.TemporaryDirectory() as folder:
    path = os.path.join(folder, "questions.txt")
    with open(path, "w") as questions:
        write_questions(questions)
    with open(path) as sys.stdin:
        answer(input, " ")
    with open(path) as sys.stdin:
        answer(sys.stdin.readline, None)
    with open(path, "rb") as questions:
        answer(questions.readline, None)
write_questions(io.StringIO())
