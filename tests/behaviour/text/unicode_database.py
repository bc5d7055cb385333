# The unicodedata module.
import unicodedata


def show_error(function, *arguments):
    try:
        function(*arguments)
    except Exception as error:
        print(type(error).__name__, error)


print(unicodedata.name("€"), unicodedata.name("三"), unicodedata.name("앉"), unicodedata.name("\n", None))
# expect: EURO SIGN CJK UNIFIED IDEOGRAPH-4E09 HANGUL SYLLABLE ANJ None
print(ascii([unicodedata.lookup(name) for name in ("euro sign", "HANGUL SYLLABLE ANJ", "LINE FEED")]))
# expect: ['\u20ac', '\uc549', '\n']
print([unicodedata.category(character) for character in "aA1 €\ud800"], unicodedata.bidirectional("א"))
# expect: ['Ll', 'Lu', 'Nd', 'Zs', 'Sc', 'Cs'] R
print(unicodedata.numeric("½"), unicodedata.numeric("万"), unicodedata.digit("²"), unicodedata.decimal("²", None))
# expect: 0.5 10000.0 2 None
print([unicodedata.east_asian_width(character) for character in "a三é"], unicodedata.decomposition("½"))
# expect: ['Na', 'W', 'A'] <fraction> 0031 2044 0032
for form in ("NFC", "NFD", "NFKC", "NFKD"):
    print(ascii(unicodedata.normalize(form, "\u1e9b\u0323 \ufb01 \uac01 e\u0301")))
# expect: '\u1e9b\u0323 \ufb01 \uac01 \xe9'
# expect: '\u017f\u0323\u0307 \ufb01 \u1100\u1161\u11a8 e\u0301'
# expect: '\u1e69 fi \uac01 \xe9'
# expect: 's\u0323\u0307 fi \u1100\u1161\u11a8 e\u0301'
print(unicodedata.is_normalized("NFC", "e\u0301"), unicodedata.combining("\u0301"), unicodedata.mirrored("("))
# expect: False 230 1
show_error(unicodedata.lookup, "NO SUCH NAME")  # expect: KeyError "undefined character name 'NO SUCH NAME'"
show_error(unicodedata.category, "ab")  # expect: TypeError category(): argument must be a unicode character, not a string of length 2
show_error(unicodedata.normalize, "NFX", "a")  # expect: ValueError invalid normalization form
print(unicodedata.bidirectional("\u2066"))  # expect: LRI

legacy = unicodedata.ucd_3_2_0
print(legacy.category("§"), legacy.category("😀"), legacy.bidirectional("+"))  # expect: So Cn ET
print("Bücher.example".encode("idna"))  # expect: b'xn--bcher-kva.example'
