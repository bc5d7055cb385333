# Needles that nearly match everywhere take the search to its linear algorithm, which must agree with a naive one.
def occurrences(text, needle):
    return [start for start in range(len(text) - len(needle) + 1) if text.startswith(needle, start)]


for first, second in ("ab", "ba", "€b", "a😀"):
    for unit in (first, first + second, first * 2 + second):
        for needle in (unit * 9 + second * 2 + unit * 9, unit * 12 + second + unit, unit + second * 3 + unit * 12):
            text = unit * 60 + needle + unit * 7 + needle + unit * 60
            places = occurrences(text, needle)
            assert (text.find(needle), text.rfind(needle)) == (places[0], places[-1])
            assert text.find(needle, places[-1] + 1) == text.rfind(needle, 0, places[0] + len(needle) - 1) == -1

half = "a" * 200_000
print(("a" * 2_000_000).find(half + "b" + half))  # expect: -1
