"""csv, logging and statistics: cleaning a table of sales, and summarising it."""
import csv
import io
import logging
import statistics
from itertools import groupby
from operator import itemgetter
from pathlib import PurePosixPath
from pprint import pformat

messages = io.StringIO()
logging.basicConfig(stream=messages, level=logging.INFO, format="%(levelname)-8s %(name)s:%(funcName)s %(message)s")
logger = logging.getLogger("sales.import")
REGIONS = ["north", "South ", "east, far", 'the "west"']

table = io.StringIO()
writer = csv.DictWriter(table, ["id", "region", "product", "units", "price", "receipt"])
writer.writeheader()
for n in range(24000):
    writer.writerow({"id": n, "region": REGIONS[n % 4], "product": f"P{n * 31 % 150:03}", "price": n * 17 % 5000 / 100,
                     "units": "n/a" if n % 11 == 0 else n * 13 % 40, "receipt": f"scans/{n % 12}/r{n}.pdf"})


def clean(rows):
    for row in rows:
        logger.debug("reading %s", row)
        try:
            units = int(row["units"])
        except ValueError as error:
            logger.warning("row %s is skipped: %s", row["id"], error)
            continue
        if units > 30:
            logger.info("large order of %d, see %s", units, PurePosixPath(row["receipt"]).with_suffix(".txt").name)
        yield {**row, "region": row["region"].strip().title(), "revenue": units * float(row["price"])}


table.seek(0)
key = itemgetter("region", "product")
summary = {}
for (region, product), rows in groupby(sorted(clean(csv.DictReader(table)), key=key), key):
    revenues = [row["revenue"] for row in rows]
    summary.setdefault(region, {})[product] = {
        "mean": round(statistics.mean(revenues), 2),
        "median": round(statistics.median(revenues), 2),
        "deviation": round(statistics.stdev(revenues), 2),
    }
text = pformat(summary, width=60)
print(len(text), text[:200], len(messages.getvalue()), messages.getvalue().splitlines()[-1], sep="\n")
