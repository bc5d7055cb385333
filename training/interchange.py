"""Data for other programs: XML, text encodings of bytes, digests, compression, and decimal figures."""
import base64
import decimal
import hashlib
import random
import xml.etree.ElementTree as ElementTree
import zlib
from decimal import Decimal

rng = random.Random(4)
ENCODINGS = ["b64", "b64", "urlsafe_b64", "b32", "b16", "b85", "a85"]
survey = ElementTree.Element("survey")
for n in range(7000):
    station = ElementTree.SubElement(survey, "station", encoding=ENCODINGS[n % 7])
    ElementTree.SubElement(station, "depth").text = str(Decimal(rng.randrange(1, 10**6)).scaleb(-3))
    encode = getattr(base64, station.get("encoding") + "encode")
    ElementTree.SubElement(station, "trace").text = encode(rng.randbytes(n % 300 + 1)).decode()
document = ElementTree.tostring(survey)
assert zlib.decompress(zlib.compress(document, 1)) == document

digest, depths = hashlib.sha256(), []
for station in ElementTree.fromstring(document):
    digest.update(getattr(base64, station.get("encoding") + "decode")(station.findtext("trace")))
    depths.append(Decimal(station.findtext("depth")))
print(digest.hexdigest())

for digits in 12, 28, 28, 80:
    with decimal.localcontext(prec=digits):
        level, size = Decimal(1), 0
        for depth in depths:
            guess = (level + depth / level) / 2
            level = abs(guess * guess - depth) % 7 + Decimal("1.5") if guess > 3 else depth.sqrt()
            size += len(f"{level:.3f}") + int(round(depth * depth - 1, 1)) % 2
        print(level, size)
