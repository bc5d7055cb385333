# Which text a pattern matches, and what its groups hold, as the matcher backtracks.
import re


def groups(pattern, text):
    found = re.search(pattern, text)
    return found and (found.span(), found.groups(), found.lastindex)


print(groups(r"(a|ab)(c|bcd)(d*)", "abcd"))  # expect: ((0, 4), ('a', 'bcd', ''), 3)
print(groups(r"(?:(a)|(b))+", "ab"))  # expect: ((0, 2), ('a', 'b'), 2)
print(groups(r"(a)?(?:(b)x|by)", "aby"))  # expect: ((0, 3), ('a', None), 1)
print(groups(r"(a*)*b", "aab"))  # expect: ((0, 3), ('',), 1)
print(groups(r"(a{1,2}?){2,3}?$", "aaaaa"))  # expect: ((0, 5), ('aa',), 1)
print(groups(r"(\w+) \1", "the cat cat"))  # expect: ((4, 11), ('cat',), 1)
print(groups(r"(<)?\w+(?(1)>|;)", "<a; <b>"))  # expect: ((1, 3), (None,), None)
print(groups(r"(?<=a)(?=(b+))(?!bbb)", "abbb abb"))  # expect: ((6, 6), ('bb',), 1)

# Atomic groups and possessive repeats give nothing back.
print(groups(r"(?>a|ab)c", "abc"), groups(r"a*+a", "aaa"), groups(r"(?:ab)++ab", "abab"))  # expect: None None None

# A search resumes correctly after a literal prefix, or a leading run, that led nowhere.
print(re.search(r"aab\d", "aaabaab1").span(), re.search(r"\w+@", "ab cd@").span())  # expect: (4, 8) (3, 6)

# Characters of each width, and case.
print(re.findall(r"\w+", "é ж 𝒳 -"), re.findall(r"(?a)\w+", "aéb"))  # expect: ['é', 'ж', '𝒳'] ['a', 'b']
assert re.fullmatch(r"(?i)k(ж)\1", "\u212aжЖ")
assert re.search("\u0100", "\x00") is None

# Anchors and lookbehinds see what lies before `pos`, but nothing after `endpos`.
assert re.compile(r"^b").search("ab", 1) is None
assert re.compile(r"(?<=a)b$").match("abc", 1, 2)

# Backtracking is bounded by memory alone.
print(re.fullmatch(r"(?:(a)|ab)*c", "ab" * 20000 + "c").end())  # expect: 40001
