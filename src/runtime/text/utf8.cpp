// Measures and writes UTF-8.
#include "runtime/text/utf8.h"

#include <limits>

#include "base/utf8_sequences.h"
#include "runtime/text/lanes.h"

namespace fathom {

size_t utf8_size(const Units& units) {
    return units.visit([]<class Unit>(std::span<const Unit> typed) {
        size_t size = typed.size();
        for (const char32_t bound : {0x7F, 0x7FF, 0xFFFF}) {
            if (bound >= std::numeric_limits<Unit>::max()) break;
            size +=
                lanes::count(typed, [beyond = static_cast<Unit>(~bound)](auto some) { return (some & beyond) != 0; });
        }
        return size;
    });
}

void write_utf8(uint8_t* target, const Units& units) {
    units.visit([target](auto typed) mutable {
        for (const char32_t character : typed) target = utf8::write_sequence(target, character);
    });
}

}  // namespace fathom
