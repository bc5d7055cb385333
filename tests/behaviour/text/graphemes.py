# What a reader takes for one character.
import unicodedata

for text in "a\u0300b\r\n", "🇫🇷🇩🇪🇫", "👩\u200d🚀x", "\u1100\u1161\u11a8\u1100", "क्षि":
    print([(part.start, part.end) for part in unicodedata.iter_graphemes(text)])
print(unicodedata.block("α"), unicodedata.grapheme_cluster_break("\u200d"), unicodedata.isxidstart("_"))

# expect: [(0, 2), (2, 3), (3, 5)]
# expect: [(0, 2), (2, 4), (4, 5)]
# expect: [(0, 3), (3, 4)]
# expect: [(0, 3), (3, 4)]
# expect: [(0, 4)]
# expect: Greek and Coptic ZWJ False
