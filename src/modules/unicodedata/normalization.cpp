// The normal forms of Unicode Standard Annex 15: decompose, put the marks in order, and perhaps compose again.
// libunistring's own normalizer would replace surrogates, and cannot be polled.
#include <unictype.h>
#include <uninorm.h>

#include <algorithm>
#include <array>

#include "base/scratch.h"
#include "modules/unicodedata/unicodedata.h"
#include "runtime/text/lanes.h"

namespace fathom {
namespace {

using Characters = ScratchVector<uint32_t>;

// Below this, no character is a mark or the second of a composition, and every one is in composed form.
constexpr uint32_t kFirstMark = 0x300;

int combining_class(uint32_t character) { return character < kFirstMark ? 0 : uc_combining_class(character); }

// ASCII and the commonest marks.
bool is_plainly_simple(uint32_t character) {
    return character < 0x80 || (character >= kFirstMark && character < 0x340);
}

// Whether the text is made of those, with no two marks together. Then it is decomposed already.
bool is_plainly_decomposed(Vm& vm, const Str& text) {
    vm.poll(text.size() / 8);
    return text.visit([](auto units) {
        for (size_t index = 0;; index += 2) {
            index = lanes::find(units, index, [](auto some) { return some > 0x7F; });
            if (index >= units.size()) return true;
            if (!is_plainly_simple(units[index]) || (index + 1 < units.size() && units[index + 1] > 0x7F)) return false;
        }
    });
}

void decompose(Vm& vm, Characters& output, uint32_t character, NormalForm form) {
    vm.guard_stack();
    vm.poll();
    if (is_plainly_simple(character)) return output.push_back(character);
    if (form.version == UnicodeVersion::Legacy) {
        if (version_3_2::lacks(character)) return output.push_back(character);
        character = version_3_2::former_equivalent(character);
    }
    uint32_t parts[UC_DECOMPOSITION_MAX_LENGTH];
    int tag = UC_DECOMP_CANONICAL;
    const int count = uc_decomposition(character, &tag, parts);
    if (count < 0 || (tag != UC_DECOMP_CANONICAL && !form.is_compatibility)) return output.push_back(character);
    for (int index = 0; index < count; ++index) decompose(vm, output, parts[index], form);
}

// A counting sort, which is stable, and linear however long the run is.
void sort_marks(Vm& vm, std::span<uint32_t> marks) {
    const auto comes_first = [](uint32_t left, uint32_t right) {
        return uc_combining_class(left) < uc_combining_class(right);
    };
    if (std::is_sorted(marks.begin(), marks.end(), comes_first)) return;
    std::array<size_t, 257> places{};
    vm.poll(marks.size() + places.size() / 8);
    for (const uint32_t mark : marks) ++places[static_cast<size_t>(uc_combining_class(mark)) + 1];
    for (size_t index = 1; index < places.size(); ++index) places[index] += places[index - 1];
    for (const uint32_t mark : Characters(marks.begin(), marks.end(), vm)) {
        marks[places[static_cast<size_t>(uc_combining_class(mark))]++] = mark;
    }
}

void put_in_order(Vm& vm, std::span<uint32_t> characters) {
    size_t begin = 0;
    for (size_t end = 0; end <= characters.size(); ++end) {
        vm.poll();
        if (end < characters.size() && combining_class(characters[end]) != 0) continue;
        if (end - begin > 1) sort_marks(vm, characters.subspan(begin, end - begin));
        begin = end + 1;
    }
}

void compose(Vm& vm, Characters& characters) {
    uint32_t* starter = nullptr;
    int class_between = -1;  // of the last character kept since the starter, which blocks those of no higher class
    size_t kept = 0;
    for (const uint32_t character : characters) {
        vm.poll();
        const int own_class = combining_class(character);
        const uint32_t composite = starter != nullptr && character >= kFirstMark && class_between < own_class
                                       ? uc_composition(*starter, character)
                                       : 0;
        if (composite != 0) {
            *starter = composite;
            continue;
        }
        if (own_class == 0) starter = &characters[kept];
        class_between = own_class == 0 ? -1 : own_class;
        characters[kept++] = character;
    }
    characters.resize(kept);
}

}  // namespace

Str* normalize(Vm& vm, Str& text, NormalForm form) {
    if (text.is_ascii) return &text;
    if (text.width == 1 && form.is_composed && !form.is_compatibility) return &text;
    if (!form.is_composed && is_plainly_decomposed(vm, text)) return &text;
    Characters characters(vm);
    characters.reserve(text.size() + text.size() / 4);
    for (size_t index = 0; index < text.size(); ++index) {
        text[index] < 0x80 ? characters.push_back(text[index]) : decompose(vm, characters, text[index], form);
    }
    put_in_order(vm, characters);
    if (form.is_composed) compose(vm, characters);
    return Str::from_units(vm, std::span<const uint32_t>(characters));
}

}  // namespace fathom
