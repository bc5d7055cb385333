"""Math-Verify, which sets an alarm around each parse and each comparison."""

from math_verify import parse, verify

for expected, answer in [
    (r"$\frac{1}{2}$", "0.5"),
    (r"$\frac{1}{2}$", "0.6"),
    (r"$\sqrt{8}$", r"The answer is $\boxed{2\sqrt{2}}$"),
    (r"$x^2 - 1$", r"$(x - 1)(x + 1)$"),
    (r"$\{1, 2, 3\}$", r"$\{3, 2\} \cup \{1\}$"),
]:
    print(parse(answer), verify(parse(expected), parse(answer)))
