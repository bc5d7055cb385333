# expect: ok 19999900000
# at a million levels: ok 499999500000
# A pickle round trip of a linked list made of lists.
import pickle
import sys

sys.setrecursionlimit(10**7)
N = 200_000

data = None
for i in range(N):
    data = [i, data]
clone = pickle.loads(pickle.dumps(data))
total = 0
while clone is not None:
    total += clone[0]
    clone = clone[1]
print(total)
