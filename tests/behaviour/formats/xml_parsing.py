# XML is parsed into trees and events, and bad XML is reported with its place.
import plistlib
import xml.dom.minidom
import xml.etree.ElementTree as ET
from xml.parsers import expat

TEXT = '<!DOCTYPE a [<!ENTITY who "Zoë">]><a xmlns:n="urn:n">x<b k="1">&who;</b>y<b k="2" n:j="3"><n:c/><n:c/>z</b></a>'
root = ET.fromstring(TEXT)
print([(each.tag, each.attrib, each.text, each.tail) for each in root])  # expect: [('b', {'k': '1'}, 'Zoë', 'y'), ('b', {'k': '2', '{urn:n}j': '3'}, None, None)]
ET.SubElement(root[0], "d").text = "<"
print(ET.tostring(root[0], encoding="unicode"), root[1][1].tail)  # expect: <b k="1">Zoë<d>&lt;</d></b>y z
print(ET.tostring(ET.fromstring('<a><b k="1" j="&#10;"/><b k="é">t</b>u<c/></a>')))  # expect: b'<a><b k="1" j="&#10;" /><b k="&#233;">t</b>u<c /></a>'
print(xml.dom.minidom.parseString(TEXT).getElementsByTagName("b")[1].getAttribute("k"))  # expect: 2
print(plistlib.loads(plistlib.dumps({"a": [1, 2.5, "é"]})))  # expect: {'a': [1, 2.5, 'é']}
print(ET.fromstring(b'<?xml version="1.0" encoding="cp1252"?><a>\x80</a>').text)  # expect: €

LAUGHS = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(12))
for bad in "<a><b></a>", "<a>&nobody;</a>", f'<!DOCTYPE a [<!ENTITY e0 "">{LAUGHS}]><a>&e12;</a>':
    try:
        ET.fromstring(bad)
    except ET.ParseError as error:
        print(error.code, str(error).partition(":")[0])
# expect: 7 mismatched tag
# expect: 11 undefined entity
# expect: 43 limit on input amplification factor (from DTD and entities) breached

parser = expat.ParserCreate()
parser.StartElementHandler = lambda name, attributes: 1 / len(attributes)
try:
    parser.Parse('<a k="1"><b/><c/></a>', True)
except ZeroDivisionError:
    print("stopped at", parser.ErrorColumnNumber)  # expect: stopped at 13
