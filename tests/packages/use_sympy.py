"""SymPy solves, integrates and simplifies."""

import sympy as sp

x, y, n = sp.symbols("x y n")
f = sp.Function("f")
print(sp.solve(x**3 - 6 * x**2 + 11 * x - 6, x), sp.solve([x**2 + y**2 - 25, x - y - 1], [x, y]))
print(sp.solveset(sp.sin(x) - 1, x, sp.Interval(0, 7)), sp.nsolve(sp.cos(x) - x, 1))
print(sp.dsolve(f(x).diff(x, 2) + f(x) - sp.exp(x)))
print(sp.integrate(x**2 * sp.exp(x) * sp.cos(x), x), sp.integrate(1 / (x**3 + 1), x))
print(sp.integrate(sp.exp(-(x**2)), (x, -sp.oo, sp.oo)), sp.integrate(sp.sin(x) / x, (x, 0, sp.oo)))
print(sp.simplify(sp.sin(x) ** 4 - sp.cos(x) ** 4), sp.simplify(sp.gamma(x) / sp.gamma(x - 2)))
print(sp.factor(x**12 - y**12), sp.apart(1 / (x**3 - x)), sp.groebner([x * y - 1, x**2 + y], x, y))
print(sp.limit((1 + 1 / x) ** x, x, sp.oo), sp.series(sp.tan(x), x, 0, 8), sp.summation(1 / n**2, (n, 1, sp.oo)))
print(sp.Matrix([[2, 1], [1, 2]]).eigenvects(), sp.factorint(2**64 + 1), sp.N(sp.pi, 60))
print(sp.lambdify(x, sp.sympify("sqrt(x) + 1/3"), "math")(2), sp.latex(sp.Integral(sp.sqrt(1 / x), x)))
print(sp.pretty(sp.Sum(x**n / sp.factorial(n), (n, 0, sp.oo)), use_unicode=True))
