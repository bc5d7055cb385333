# expect: time_limit | memory_limit
# A square root to a hundred million digits.
import decimal

decimal.getcontext().prec = 10**8
print(decimal.Decimal(2).sqrt().adjusted())
