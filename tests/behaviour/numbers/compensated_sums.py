# sum() keeps what each addition rounds away, until it meets something that is not a built-in number.
from fractions import Fraction

print(sum([0.1] * 10), sum([1e100, 1, -1e100]), sum([0.1j] * 10), sum([-0.0], -0.0))
print(sum([1e308, 1e308, -1e308]), sum([Fraction(0)] + [0.1] * 10), sum([2**63] + [0.1, -(2.0**63)]))

# expect: 1.0 1.0 1j -0.0
# expect: inf 0.9999999999999999 0.0
