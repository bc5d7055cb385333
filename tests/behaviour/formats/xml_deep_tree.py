# A tree may be walked however deep it is.
import sys
from xml.etree import ElementTree

root = ElementTree.fromstring("<a>(" * 200 + "<b/>" + ")</a>" * 200)
sys.setrecursionlimit(50)
print(sum(1 for _ in root.iter()), len(list(root.iter("b"))), "".join(root.itertext()) == "(" * 200 + ")" * 200)

# expect: 201 1 True
