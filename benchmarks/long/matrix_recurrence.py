"""Matrices modulo a prime: a power by comprehensions, and a determinant by elimination."""
MOD = 1_000_000_007


def mat_mul(A, B):
    columns = list(zip(*B))
    return [[sum(a * b for a, b in zip(row, column)) % MOD for column in columns] for row in A]


def mat_pow(A, e):
    n = len(A)
    R = [[int(i == j) for j in range(n)] for i in range(n)]
    while e:
        if e & 1:
            R = mat_mul(R, A)
        A = mat_mul(A, A)
        e >>= 1
    return R


def determinant(M, mod):
    n = len(M)
    det = 1
    for c in range(n):
        pivot = next((r for r in range(c, n) if M[r][c]), None)
        if pivot is None:
            return 0
        if pivot != c:
            M[c], M[pivot] = M[pivot], M[c]
            det = -det
        det = det * M[c][c] % mod
        inverse = pow(M[c][c], -1, mod)
        for r in range(c + 1, n):
            factor = M[r][c] * inverse % mod
            for k in range(c, n):
                M[r][k] = (M[r][k] - factor * M[c][k]) % mod
    return det


if __name__ == "__main__":
    moves = [[1 if (i * j + i + 2 * j) % 5 < 2 else 0 for j in range(115)] for i in range(115)]
    print(sum(mat_pow(moves, 10**15)[0]) % MOD)
    print(determinant([[pow(i + 2, j * j + 1, MOD) for j in range(520)] for i in range(520)], MOD))
