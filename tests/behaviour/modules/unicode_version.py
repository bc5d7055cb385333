# The version that `unicodedata` gives is the one whose characters it knows.
import unicodedata

version = tuple(map(int, unicodedata.unidata_version.split(".")))
additions = {(9, 0, 0): "\U0001e900", (13, 0, 0): "\U00030000", (14, 0, 0): "\u20c0", (15, 0, 0): "\U00011f00",
             (15, 1, 0): "\u31ef", (16, 0, 0): "\U00016d40"}
print([since for since, new in additions.items() if (unicodedata.category(new) != "Cn") != (version >= since)])  # expect: []
