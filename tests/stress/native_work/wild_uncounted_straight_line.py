# expect: time_limit
# Each turn does much work that counts few steps.
exec('def f(x):\n'+' x=x*1\n'*100000)
while True: f(1.5)  # noqa: F821
