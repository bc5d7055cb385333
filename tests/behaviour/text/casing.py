# Case conversion and character classes, in ASCII and beyond.
print("hello wORLD".title(), "they're 1st".title(), "hELLO".capitalize(), "aB1".swapcase(), b"aB\xe9".upper())
# expect: Hello World They'Re 1St Hello Ab1 b'AB\xe9'
print("straße".upper(), "Straße".casefold(), "ǆx".title(), "ﬁn".capitalize(), len("İ".lower()), "ÿ".upper())
# expect: STRASSE strasse ǅx Fin 2 Ÿ
print("ΟΔΟΣ ΣΑΣ".lower(), "Σ".lower(), "ΑΣ.Α".lower(), "ΑΣ".swapcase(), "ǅ".swapcase())  # expect: οδος σας σ ασ.α ας ǅ
print("²".isdigit(), "²".isdecimal(), "½".isnumeric(), "三".isnumeric(), "é".isalpha(), b"\xe9".isalpha())
# expect: True False True True True False
print("a1".islower(), "1".islower(), "A B".isupper(), "Ab Cd".istitle(), "AB".istitle(), "".isalnum())
# expect: True False True True False False
print("_é1".isidentifier(), "1a".isidentifier(), "".isprintable(), "\xa0".isprintable(), "\x1c".isspace())
# expect: True False True False True
