// The methods that lay a text out in columns: center, ljust, rjust, zfill and expandtabs.
#include <algorithm>
#include <climits>

#include "builtins/text/text.h"

namespace fathom {
namespace {

enum class Alignment : uint8_t { Left, Right, Center };

Result<char32_t> to_fill(Vm& vm, const Text& self, Value fill, std::string_view method_name) {
    if (!fill) return U' ';
    if (self.is_str()) {
        const Text text = TRY(self.operand(vm, fill, "The fill character must be a unicode character, not {}"));
        if (text.size != 1) return vm.raise(TypeError, "The fill character must be exactly one character long");
        return text[0];
    }
    if (fill.is<Bytes>() || fill.is<ByteArray>()) {
        if (Text::of(fill).size == 1) return Text::of(fill)[0];
        return vm.raise(TypeError, "{}(): argument 2 must be a byte string of length 1, not a {} object of length {}",
                        method_name, fill.is<Bytes>() ? "bytes" : "bytearray", Text::of(fill).size);
    }
    return vm.raise(TypeError, "{}() argument 2 must be a byte string of length 1, not {}", method_name,
                    fill.is_none() ? Piece("None") : Piece(vm.type_of(fill)));
}

size_t margin_for(const Text& text, int64_t width) {
    return width <= static_cast<int64_t>(text.size) ? 0 : static_cast<size_t>(width) - text.size;
}

// The first `kept` units stay in front of the padding.
Result<Value> pad(Vm& vm, const Text& text, size_t before, size_t after, char32_t fill, size_t kept = 0) {
    if (before + after == 0) return text.whole(vm);
    Draft result = TRY(text.draft(vm, before + text.size + after, std::max(text.bound, fill)));
    result.writer.copy(text.part(0, kept));
    result.writer.fill(fill, before);
    result.writer.copy(text.part(kept, text.size));
    result.writer.fill(fill, after);
    return result.object;
}

template <Alignment To>
Result<Value> text_justify(Vm& vm, Text self, int64_t width, Value fill) {
    constexpr std::string_view kName = To == Alignment::Left ? "ljust" : To == Alignment::Right ? "rjust" : "center";
    const size_t margin = margin_for(self, width);
    // An odd margin's last column goes in front only if the width is odd too.
    const size_t centred = margin / 2 + (margin & static_cast<size_t>(width) & 1);
    const size_t before = To == Alignment::Left ? 0 : To == Alignment::Right ? margin : centred;
    return pad(vm, self, before, margin - before, TRY(to_fill(vm, self, fill, kName)));
}

Result<Value> text_zero_fill(Vm& vm, Text self, int64_t width) {
    const bool has_sign = !self.empty() && (self[0] == '+' || self[0] == '-');
    return pad(vm, self, margin_for(self, width), 0, '0', has_sign ? 1 : 0);
}

// Calls `emit(unit, count)` for each unit of the text, with tabs as runs of spaces.
template <class Emit>
void walk_columns(const Text& text, size_t tab_size, Emit emit) {
    size_t column = 0;
    for (size_t index = 0; index < text.size; ++index) {
        const char32_t unit = text[index];
        const size_t count = unit != '\t' ? 1 : tab_size == 0 ? 0 : tab_size - column % tab_size;
        emit(unit == '\t' ? U' ' : unit, count);
        column = unit == '\n' || unit == '\r' ? 0 : column + count;
    }
}

Result<Value> text_expand_tabs(Vm& vm, Text self, int64_t wanted_size) {
    if (wanted_size > INT_MAX || wanted_size < INT_MIN) {
        return vm.raise(OverflowError, "Python int too large to convert to C int");
    }
    const auto tab_size = static_cast<size_t>(std::max<int64_t>(wanted_size, 0));
    vm.poll(self.size / 4);
    size_t size = 0;
    bool is_unchanged = true;
    size_t index = 0;
    walk_columns(self, tab_size, [&](char32_t unit, size_t count) {
        size = saturating_add(size, count);
        is_unchanged &= unit == self[index++];
    });
    if (is_unchanged) return self.whole(vm);
    Draft result = TRY(self.draft(vm, size, self.bound));
    walk_columns(self, tab_size, [&](char32_t unit, size_t count) { result.writer.fill(unit, count); });
    return result.object;
}

constexpr Definition kMethods[] = {
    method<"center(self, width, fillchar=?, /)", text_justify<Alignment::Center>>(),
    method<"ljust(self, width, fillchar=?, /)", text_justify<Alignment::Left>>(),
    method<"rjust(self, width, fillchar=?, /)", text_justify<Alignment::Right>>(),
    method<"zfill(self, width, /)", text_zero_fill>(),
    method<"expandtabs(self, /, tabsize=8)", text_expand_tabs>(),
};

}  // namespace

void add_layout_methods(Vm& vm, Type& type) { add_definitions(vm, type, kMethods); }

}  // namespace fathom
