import pyexpat


def parse(declarations, is_final):
    def load(context, *_):
        return parser.ExternalEntityParserCreate(context).Parse(declarations, is_final)

    parser = pyexpat.ParserCreate()
    parser.SetParamEntityParsing(pyexpat.XML_PARAM_ENTITY_PARSING_ALWAYS)
    parser.ExternalEntityRefHandler = load
    parser.ElementDeclHandler = lambda name, model: print(name, len(model[3]))
    parser.CharacterDataHandler = print
    parser.Parse('<!DOCTYPE a SYSTEM "outside"><a>&e;</a>', True)


parse('<!ELEMENT a (b,c)><!ENTITY e "text">', True)
# expect: a 2
# expect: text

# As xml.sax does.
parse('<!ENTITY e "unended">', False)  # expect: unended
