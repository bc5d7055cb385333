"""Numbers as text: reverse-and-add chains, digit signatures and palindromes in two bases."""
from collections import defaultdict


def is_palindrome(text: str) -> bool:
    return text == text[::-1]


def chain_length(n: int, cap: int = 12) -> int:
    for steps in range(1, cap + 1):
        n += int(str(n)[::-1])
        if is_palindrome(str(n)):
            return steps
    return 0


def digit_square_sum(n: int) -> int:
    total = 0
    while n:
        n, digit = divmod(n, 10)
        total += digit * digit
    return total


def solve(limit: int) -> None:
    lengths = [0] * 13
    families = defaultdict(list)
    doubles = checksum = 0
    for n in range(1, limit):
        lengths[chain_length(n)] += 1
        families["".join(sorted(str(n * n)))].append(n)
        if is_palindrome(str(n)) and is_palindrome(bin(n)[2:]):
            doubles += n
        checksum += digit_square_sum(n) * sum(ord(character) - 48 for character in str(n))
    print(lengths, max(len(family) for family in families.values()), doubles, checksum)


if __name__ == "__main__":
    solve(2_400_000)
