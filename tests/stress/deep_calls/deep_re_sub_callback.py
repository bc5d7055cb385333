# expect: ok 400000
# at a million levels: ok 2000000
# The replacement function of re.sub calls re.sub.
import re
import sys

sys.setrecursionlimit(10**7)
N = 200_000

number = re.compile(r"\d+")

def double(match):
    n = int(match.group())
    if n == 0:
        return "0"
    return str(int(number.sub(double, str(n - 1))) + 2)

print(number.sub(double, str(N)))
