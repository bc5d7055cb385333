# Numbers that are too long for one uninterrupted step of work still give exact results.
import math
import sys

sys.set_int_max_str_digits(0)
number = 7**160000
text = str(number)
print(len(text), text[:12], text[-12:], int(text) == number, int(hex(number**2), 16) == number**2)
# expect: 135216 485738224577 204896000001 True True
print(pow(3, 2**5000 + 1, 2**4253 - 1) % 10**9, math.factorial(20000) % (10**9 + 7))  # expect: 407088464 368774859
