# Complex numbers: literals, arithmetic and branch cuts.
import cmath


def show_error(function, *arguments):
    try:
        function(*arguments)
    except (ArithmeticError, TypeError, ValueError) as error:
        print(type(error).__name__, error)


print(complex(" (1-j) "), complex("1e2J"), complex(1j, 1j), complex(-0.0, 1), -1j, complex("nan+infj"))
# expect: (1-1j) 100j (-1+1j) (-0+1j) (-0-1j) (nan+infj)
print((1 + 2j) * (3 - 1j), (1 + 2j) / (3 - 4j), (1 + 1j) ** 8, 1j**1j, abs(3 + 4j), 2 + 0j == 2, hash(1 + 1j))
# expect: (5+5j) (-0.2+0.4j) (16+0j) (0.20787957635076193+0j) 5.0 True 1000004
print(cmath.sqrt(complex(-4, -0.0)), cmath.log(-1), cmath.acos(2), cmath.polar(1j), cmath.exp(complex("-inf")))
# expect: -2j 3.141592653589793j -1.3169578969248166j (1.0, 1.5707963267948966) 0j
show_error(complex, "1 + j")  # expect: ValueError complex() arg is a malformed string
show_error(pow, 0j, -1)  # expect: ZeroDivisionError zero to a negative or complex power
show_error(cmath.atanh, 1)  # expect: ValueError math domain error
show_error(cmath.exp, 1000)  # expect: OverflowError math range error
