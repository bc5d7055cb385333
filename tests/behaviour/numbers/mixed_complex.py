# A real operand has no imaginary part, and an infinity survives multiplication and division.
inf, nan, zero = float("inf"), float("nan"), 0.0
print(complex(inf, 1) * 2, 2 / complex(inf, 1), zero - 0j, complex(-zero, -zero) + zero)
print(complex(inf, nan) * (1 + 1j), (1 + 1j) / complex(inf, inf), complex(inf, -inf) / (1 + 0j))
print(complex.from_number(2), float.from_number(True), format(1234.56789, "_._f"), format(0.5 + 1j, ".4,f"))

# expect: (inf+2j) -0j -0j -0j
# expect: (inf+infj) 0j (inf-infj)
# expect: (2+0j) 1.0 1_234.567_890 0.500,0+1.000,0j
