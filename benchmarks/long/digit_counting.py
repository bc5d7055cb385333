"""Counting numbers by their digits, with a cached recursive closure."""
from functools import lru_cache


def count(limit, divisor):
    """How many numbers up to `limit` have that digit sum, are divisible by it, and repeat no digit at once."""
    digits = list(map(int, str(limit)))

    @lru_cache(maxsize=None)
    def go(position, left, remainder, previous, tight):
        if position == len(digits):
            return int(left == 0 and remainder == 0)
        if left > 9 * (len(digits) - position):
            return 0
        total = 0
        top = digits[position] if tight else 9
        for digit in range(min(top, left) + 1):
            started = previous >= 0 or digit > 0
            if started and digit == previous:
                continue
            total += go(position + 1, left - digit, (remainder * 10 + digit) % divisor, digit if started else -1, tight and digit == top)
        return total

    return go(0, divisor, 0, -1, True)


if __name__ == "__main__":
    print(sum(count(987_654_321_012_345, divisor) for divisor in range(1, 90)))
