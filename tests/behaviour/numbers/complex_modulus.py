# pow() with a modulus converts its operands to complex before it refuses them.
for operands in [(2**1024, 1j, 3), (2, 2**1024, 1j), (2, 1j, 2**1024)]:
    try:
        pow(*operands)
    except (OverflowError, ValueError) as error:
        print(repr(error))

# expect: OverflowError('int too large to convert to float')
# expect: OverflowError('int too large to convert to float')
# expect: ValueError('complex modulo')
