# expect: ok 200000
# at a million levels: ok 1000000
# The contest idiom: ask for a large stack and recurse in a thread.
import sys
import threading

sys.setrecursionlimit(10**7)
N = 200_000

parent = [max(i - 1, 0) for i in range(N + 1)]

def find(node):
    if parent[node] != node:
        parent[node] = find(parent[node])
    return parent[node]

def main():
    find(N)
    print(parent[1:].count(0))

threading.stack_size(256 * 1024 * 1024)
worker = threading.Thread(target=main)
worker.start()
worker.join()
