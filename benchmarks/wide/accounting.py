"""Decimal: invoices with tax and discounts, loan schedules and a ledger's report."""
import random
from collections import defaultdict
from decimal import ROUND_HALF_UP, Decimal, localcontext

CENT = Decimal("0.01")
TAX = {"food": Decimal("0.07"), "books": Decimal("0.05"), "tools": Decimal("0.19"), "toys": Decimal("0.2")}


def money(amount):
    return amount.quantize(CENT, rounding=ROUND_HALF_UP)


def invoice(lines):
    net = sum(price * quantity for _, price, quantity in lines)
    discount = money(net * Decimal("0.025")) if net > 500 else Decimal(0)
    tax = sum(money(price * quantity * TAX[kind]) for kind, price, quantity in lines)
    return net - discount + tax


def schedule(principal, yearly_rate, months):
    rate = yearly_rate / 12 / 100
    payment = money(principal * rate / (1 - (1 + rate) ** -months))
    balance, paid = principal, Decimal("0.00")
    while balance > 0:
        interest = money(balance * rate)
        balance -= min(payment - interest, balance)
        paid += interest
    return paid


def deviation(values):
    with localcontext() as context:
        context.prec = 50
        mean = sum(values) / len(values)
        return (sum((value - mean) ** 2 for value in values) / len(values)).sqrt()


rng = random.Random(1)
catalogue = [(rng.choice(sorted(TAX)), f"{rng.randrange(100)}.{rng.randrange(100):02d}") for _ in range(500)]
ledger = defaultdict(list)
for number in range(20000):
    start = number * 7 % 490
    lines = [(kind, Decimal(price), 1 + number % 5) for kind, price in catalogue[start : start + 1 + number % 9]]
    ledger[number % 400].append(invoice(lines))

report = []
for customer, totals in ledger.items():
    totals.sort()
    report.append(f"{customer:4} {sum(totals):>14,.2f} {totals[len(totals) // 2]} {round(deviation(totals), 4)}")
    report.extend(f"     {total:10.2f}" for total in totals)
print(len(report), report[0], report[-1], sep="\n")
print(sum(schedule(Decimal(100000 + 1000 * n), Decimal(300 + n) / 100, 360) for n in range(300)))
