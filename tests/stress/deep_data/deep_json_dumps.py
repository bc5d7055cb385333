# expect: ok 1400004 True
# at a million levels: ok 7000004 True
# json.dumps of nested dicts.
import json
import sys

sys.setrecursionlimit(10**7)
N = 200_000

data = None
for _ in range(N):
    data = {"k": data}
text = json.dumps(data)
print(len(text), text == '{"k": ' * N + "null" + "}" * N)
