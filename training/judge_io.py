"""Input and output as in contests, at module level, through files."""
import os
import sys
import tempfile

with tempfile.TemporaryDirectory() as folder:
    questions, answers = os.path.join(folder, "in.txt"), os.path.join(folder, "out.txt")
    with open(questions, "w") as file:
        file.write("60000\n")
        for n in range(60000):
            file.write(f"{n * 389 % 1000} {n * n % 99991} {-n}\n")

    console = sys.stdout
    with open(questions) as sys.stdin, open(answers, "w") as sys.stdout:
        count = int(input())
        best = [0] * 1000
        for case in range(count // 2):
            a, b, c = map(int, input().split())
            if b + c > best[a]:
                best[a] = b + c
            print("YES" if b % 3 == 0 else "NO", best[a])
        for case in range(count // 2):
            values = [int(word) for word in sys.stdin.readline().rstrip().split()]
            print(*sorted(values), sep=", ")
            sys.stdout.write(" ".join(map(str, values)) + "\n")
    sys.stdout = console

    with open(questions, "rb") as file:
        numbers = list(map(int, file.read().split()))
    with open(answers) as file:
        print(sum(len(line.strip()) for line in file))

prefix = [0]
for number in numbers:
    prefix.append(prefix[-1] + number)
answer = 0
for width in range(1, 12):
    left = 0
    while left + width < len(prefix):
        if prefix[left + width] - prefix[left] > answer:
            answer = prefix[left + width] - prefix[left]
        left += 1
print(answer)
for number in numbers[:3000]:
    print(number, end=" ")
print()
