// Which version of Unicode the linked libunistring has.
#include <unictype.h>
#include <unistring/version.h>

#include "modules/unicodedata/unicodedata.h"
#include "runtime/errors/message.h"

namespace fathom {

Str* unicode_version(Vm& vm) {
#if _LIBUNISTRING_VERSION >= 0x010200
    const int version = _libunistring_unicode_version;
#else
    // Older releases do not say. But each version added characters, and none is ever taken away.
    struct Addition {
        int version;
        char32_t character;
    };
    constexpr Addition kAdditions[] = {
        {0x900, 0x1F923}, {0xA00, 0x1F92A}, {0xB00, 0x1F970}, {0xC00, 0x1F971}, {0xC01, 0x32FF},
        {0xD00, 0x1F972}, {0xE00, 0x1FAE0}, {0xF00, 0x1FAE8}, {0xF01, 0x2FFC},  {0x1000, 0x1FAE9},
    };
    int version = 0x800;
    for (const Addition& addition : kAdditions) {
        if (!uc_is_general_category_withtable(addition.character, UC_CATEGORY_MASK_Cn)) version = addition.version;
    }
#endif
    return format_text(vm, "{}.{}.0", version >> 8, version & 0xFF);
}

}  // namespace fathom
