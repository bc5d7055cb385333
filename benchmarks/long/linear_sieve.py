"""A linear sieve over arrays, for the sums of Euler's totient and of the Möbius function."""
from array import array

LIMIT = 30_000_000
MOD = 1_000_000_007


def sieve(limit):
    phi = array("i", [0]) * (limit + 1)
    mu = array("b", [0]) * (limit + 1)
    composite = bytearray(limit + 1)
    primes = []
    phi[1] = mu[1] = 1
    for i in range(2, limit + 1):
        if not composite[i]:
            primes.append(i)
            phi[i] = i - 1
            mu[i] = -1
        for p in primes:
            m = i * p
            if m > limit:
                break
            composite[m] = 1
            if i % p == 0:
                phi[m] = phi[i] * p
                break
            phi[m] = phi[i] * (p - 1)
            mu[m] = -mu[i]
    return primes, phi, mu


def main():
    primes, phi, mu = sieve(LIMIT)
    weighted = coprime_pairs = 0
    for n in range(1, LIMIT + 1):
        weighted = (weighted + n * phi[n]) % MOD
        if mu[n]:
            q = LIMIT // n
            coprime_pairs += mu[n] * q * q
    print(len(primes), weighted, coprime_pairs)


if __name__ == "__main__":
    main()
