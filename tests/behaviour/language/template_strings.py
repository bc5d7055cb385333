# A t-string keeps its parts, and formats only its format specifications.
value, width = [1], 4
template = t"a{value!r:>{width}}{ width }b"
print(template.strings, template.values, list(template))
print(t"x" + template + t"{width=}")
# expect: ('a', '', 'b') ([1], 4) ['a', Interpolation([1], 'value', 'r', '>4'), Interpolation(4, ' width ', None, ''), 'b']
# expect: Template(strings=('xa', '', 'bwidth=', ''), interpolations=(Interpolation([1], 'value', 'r', '>4'), Interpolation(4, ' width ', None, ''), Interpolation(4, 'width', 'r', '')))
Template, Interpolation = type(template), type(template.interpolations[0])
match Template("a", "b", Interpolation(1, "one")).interpolations:
    case [Interpolation(item, expression, None, "")]:
        print(item, expression)
for attempt in lambda: template + "text", lambda: Template(1), lambda: Interpolation(1, "", "x"):
    try:
        attempt()
    except (TypeError, ValueError) as error:
        print(error)
# expect: 1 one
# expect: can only concatenate string.templatelib.Template (not "str") to string.templatelib.Template
# expect: Template.__new__ *args need to be of type 'str' or 'Interpolation', got int
# expect: Interpolation() argument 'conversion' must be one of 's', 'a' or 'r'
