# fathom-only: CPython has none of these limits
import pyexpat

parser = pyexpat.ParserCreate()
try:
    for _ in range(99):
        parser = parser.ExternalEntityParserCreate("")
except RecursionError as error:
    print(error)  # expect: external entities are nested more than 32 deep

parser = pyexpat.ParserCreate()
parser.Parse("<!DOCTYPE a [<!ELEMENT a (((b,")
try:
    parser.ExternalEntityParserCreate(None).Parse("<!ELEMENT c (d,")
except RuntimeError as error:
    print(error)  # expect: the parser of a parameter entity can be fed only by the handler that made it

parser = pyexpat.ParserCreate()
parser.SetParamEntityParsing(pyexpat.XML_PARAM_ENTITY_PARSING_ALWAYS)
parser.ExternalEntityRefHandler = lambda *_: parser.ExternalEntityParserCreate(None).Parse("<!ELEMENT c (d,")
try:
    parser.Parse('<!DOCTYPE a SYSTEM "outside"><a/>')
except pyexpat.ExpatError as error:
    print(error)  # expect: incomplete markup in parameter entity: line 1, column 15
