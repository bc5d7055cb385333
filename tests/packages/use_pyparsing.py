"""pyparsing finds the arity of its callbacks by reading tracebacks."""

import pyparsing as pp

number = pp.Word(pp.nums).set_parse_action(lambda tokens: int(tokens[0]))
name = pp.Word(pp.unicode.Greek.alphas + pp.alphas).set_parse_action(lambda place, tokens: f"{tokens[0]}@{place}")
levels = [("-", 1, pp.OpAssoc.RIGHT), (pp.one_of("* /"), 2, pp.OpAssoc.LEFT), (pp.one_of("+ -"), 2, pp.OpAssoc.LEFT)]
expression = pp.infix_notation(number | name, levels)
print(expression.parse_string("1 + -αβ * (3 - x) / 4", parse_all=True).dump())
try:
    expression.parse_string("1 + (2 *", parse_all=True)
except pp.ParseException as error:
    print(error.explain(depth=0))
try:
    pp.Word("a").set_parse_action(lambda tokens: tokens[0] + 1).parse_string("a")
except TypeError as error:
    print(error)
pp.ParserElement.enable_packrat()
print(len(expression.parse_string(" + ".join(["(1 * (2 - y))"] * 300))[0]))
print(pp.common.ipv6_address.search_string("at ::1 and fe80::2"), pp.QuotedString('"').parse_string(r'"a\tb"'))
