// The methods that look for one text in another: find, count, startswith, replace and their kin.
#include <algorithm>

#include "builtins/text/text.h"
#include "runtime/containers/tuple.h"
#include "runtime/text/lanes.h"
#include "runtime/text/search.h"

namespace fathom {
namespace {

enum class Side : bool { Left, Right };

// The optional `start` and `end` arguments. Unlike in a slice, `begin` may lie past the end, where nothing is found.
struct Window {
    size_t begin;
    size_t end;
};

Result<int64_t> to_bound(Vm& vm, Value bound) {
    if (bound.is_small_int()) return bound.as_small_int();
    if (has_index(vm, bound)) return to_clamped_int64(vm, bound);
    return vm.raise(TypeError, "slice indices must be integers or have an __index__ method");
}

[[gnu::always_inline]] inline Result<Window> to_window(Vm& vm, size_t size, Value start, Value end) {
    Window window{0, size};
    if (!start.is_none()) {
        const int64_t index = TRY(to_bound(vm, start));
        window.begin = index < 0 ? clamp_index(index, size) : static_cast<size_t>(index);
    }
    if (!end.is_none()) window.end = clamp_index(TRY(to_bound(vm, end)), size);
    return window;
}

constexpr auto kEveryByte = [] {
    std::array<uint8_t, 256> bytes{};
    for (size_t byte = 0; byte < bytes.size(); ++byte) bytes[byte] = static_cast<uint8_t>(byte);
    return bytes;
}();

[[gnu::always_inline]] inline Result<Units> to_byte_needle(Vm& vm, const Text& self, Value needle) {
    const auto convert = [&] { return to_byte(vm, needle); };
    return Units(&kEveryByte[TRY(needle.is_small_int() ? convert() : without_resizing(vm, *self.owner, convert))], 1,
                 1);
}

// An operand for which a str's complaint names the method.
[[gnu::always_inline]] inline Result<Text> to_argument(Vm& vm, const Text& self, Value value,
                                                       std::string_view description) {
    if (!self.is_str() || value.is<Str>()) return self.operand(vm, value);
    return vm.raise(TypeError, "{} must be str, not {}", description,
                    value.is_none() ? Piece("None") : Piece(vm.type_of(value)));
}

// Bytes may be searched for an integer too.
[[gnu::always_inline]] inline Result<Units> to_needle(Vm& vm, const Text& self, Value needle,
                                                      std::string_view description) {
    if (self.is_str() || has_buffer(needle)) return Units(TRY(to_argument(vm, self, needle, description)));
    if (has_index(vm, needle)) return to_byte_needle(vm, self, needle);
    return vm.raise(TypeError, "argument should be integer or bytes-like object, not '{}'", vm.type_of(needle));
}

// A str complains about its needle first, and bytes about the window.
[[gnu::always_inline]] inline Result<Window> to_search_window(Vm& vm, const Text& self, Value needle, Value start,
                                                              Value end) {
    return self.is_str() && !needle.is<Str>() ? Window{} : to_window(vm, self.size, start, end);
}

template <FixedText Description, Side From>
Result<int64_t> text_find(Vm& vm, Text self, Value needle, Value start, Value end) {
    const Window window = TRY(to_search_window(vm, self, needle, start, end));
    const Searcher searcher(vm, self, TRY(to_needle(vm, self, needle, Description.view())));
    return static_cast<int64_t>(From == Side::Left ? searcher.first(window.begin, window.end)
                                                   : searcher.last(window.begin, window.end));
}

template <FixedText Description, Side From>
Result<int64_t> text_index(Vm& vm, Text self, Value needle, Value start, Value end) {
    const int64_t position = TRY((text_find<Description, From>(vm, self, needle, start, end)));
    if (position < 0) return vm.raise(ValueError, self.is_str() ? "substring not found" : "subsection not found");
    return position;
}

Result<size_t> text_count(Vm& vm, Text self, Value needle, Value start, Value end) {
    const Window window = TRY(to_search_window(vm, self, needle, start, end));
    return Searcher(vm, self, TRY(to_needle(vm, self, needle, "count() argument 1"))).count(window.begin, window.end);
}

[[gnu::noinline]] Result<bool> search_for(Vm& vm, Value haystack, Value needle) {
    const Text self = Text::of(haystack);
    const Units units = !self.is_str() && (needle.is_small_int() || (has_index(vm, needle) && !has_buffer(needle)))
                            ? TRY(to_byte_needle(vm, self, needle))
                            : TRY(self.operand(vm, needle, "'in <string>' requires string as left operand, not {}"));
    return Searcher(vm, self, units).first(0, self.size) != Searcher::kNotFound;
}

Result<bool> text_contains(Vm& vm, Value self, Value needle) {
    // As in `letter in "aeiou"`.
    constexpr size_t kLongestAlphabet = 128;
    if (self.is<Str>() && needle.is<Str>() && needle.as<Str>().size() == 1 && needle.as<Str>().width == 1 &&
        self.as<Str>().width == 1 && self.as<Str>().size() <= kLongestAlphabet) {
        return self.as<Str>().latin1().find(needle.as<Str>().latin1()[0]) != std::string_view::npos;
    }
    return search_for(vm, self, needle);
}

[[gnu::always_inline]] inline bool has_affix(Vm& vm, Units text, Window window, Units affix, Side side) {
    if (window.begin > window.end || affix.size > window.end - window.begin) return false;
    vm.poll(1 + affix.size / 16);
    const size_t begin = side == Side::Left ? window.begin : window.end - affix.size;
    if (affix.size > 8) return compare_units(text.part(begin, begin + affix.size), affix.part(0, affix.size)) == 0;
    size_t matched = 0;
    while (matched < affix.size && text[begin + matched] == affix[matched]) ++matched;
    return matched == affix.size;
}

template <Side At>
Result<bool> text_has_affix(Vm& vm, Text self, Value affix, Value start, Value end) {
    constexpr const char* kName = At == Side::Left ? "startswith" : "endswith";
    const Window window = TRY(to_window(vm, self.size, start, end));
    if (const Tuple* choices = affix.try_as<Tuple>()) {
        for (const Value choice : *choices) {
            if (self.is_str() && !choice.is<Str>()) {
                return vm.raise(TypeError, "tuple for {} must only contain str, not {}", kName, vm.type_of(choice));
            }
            vm.poll();
            if (has_affix(vm, self, window, TRY(self.operand(vm, choice)), At)) return true;
        }
        return false;
    }
    if (self.is_str() ? !affix.is<Str>() : !has_buffer(affix)) {
        const char* wanted = self.is_str() ? "str" : "bytes";
        return vm.raise(TypeError, "{} first arg must be {} or a tuple of {}, not {}", kName, wanted, wanted,
                        vm.type_of(affix));
    }
    return has_affix(vm, self, window, TRY(self.operand(vm, affix)), At);
}

template <Side At>
Result<Value> text_remove_affix(Vm& vm, Text self, Value value) {
    const Text affix =
        TRY(to_argument(vm, self, value, At == Side::Left ? "removeprefix() argument" : "removesuffix() argument"));
    if (!has_affix(vm, self, {0, self.size}, affix, At)) return self.whole(vm);
    return At == Side::Left ? self.piece(vm, affix.size, self.size) : self.piece(vm, 0, self.size - affix.size);
}

// Replaces every occurrence of one unit by another, or by nothing, without a search for each.
template <class Unit>
void replace_unit(Unit* target, std::span<const Unit> units, Unit old, Units replacement) {
    if (replacement.empty()) {
        // Every unit is stored, so that nothing branches; there is no room for those after the last that is kept.
        while (!units.empty() && units.back() == old) units = units.first(units.size() - 1);
        for (const Unit unit : units) {
            *target = unit;
            target += unit != old ? 1 : 0;
        }
        return;
    }
    const auto substitute = static_cast<Unit>(replacement[0]);
    lanes::generate(target, units.size(), [=](size_t index) {
        const Unit unit = units[index];
        return unit == old ? substitute : unit;
    });
}

Result<Value> text_replace(Vm& vm, Text self, Value old_value, Value new_value, int64_t limit) {
    const Text old = TRY(to_argument(vm, self, old_value, "replace() argument 1"));
    const Text replacement = TRY(to_argument(vm, self, new_value, "replace() argument 2"));
    const Searcher searcher(vm, self, old);
    const size_t count = searcher.count(0, self.size, static_cast<size_t>(limit));
    if (count == 0 || old_value == new_value) return self.whole(vm);

    const size_t size = saturating_add(self.size - count * old.size, saturating_multiply(count, replacement.size));
    Draft result = TRY(self.draft(vm, size, std::max(self.bound, replacement.bound)));
    if (old.size == 1 && replacement.size <= 1 && replacement.width <= self.width && limit < 0) {
        self.visit([&]<class Unit>(std::span<const Unit> units) {
            replace_unit(reinterpret_cast<Unit*>(result.writer.take(size)), units, static_cast<Unit>(old[0]),
                         replacement);
        });
    } else {
        size_t copied = 0;
        for (size_t done = 0; done < count; ++done) {
            const size_t found = old.empty() ? done : searcher.first(copied, self.size);
            result.writer.copy(self.part(copied, found));
            result.writer.copy(replacement);
            copied = found + old.size;
        }
        result.writer.copy(self.part(copied, self.size));
    }
    return old.bound > replacement.bound ? self.narrowed(vm, result.object) : result.object;
}

constexpr Definition kMethods[] = {
    method<"__contains__(self, key, /)", text_contains>(),
    method<"count(self, sub, start=None, end=None, /)", text_count>(),
    method<"find(self, sub, start=None, end=None, /)", text_find<"find() argument 1", Side::Left>>(),
    method<"rfind(self, sub, start=None, end=None, /)", text_find<"rfind() argument 1", Side::Right>>(),
    method<"index(self, sub, start=None, end=None, /)", text_index<"index() argument 1", Side::Left>>(),
    method<"rindex(self, sub, start=None, end=None, /)", text_index<"rindex() argument 1", Side::Right>>(),
    method<"startswith(self, prefix, start=None, end=None, /)", text_has_affix<Side::Left>>(),
    method<"endswith(self, suffix, start=None, end=None, /)", text_has_affix<Side::Right>>(),
    method<"removeprefix(self, prefix, /)", text_remove_affix<Side::Left>>(),
    method<"removesuffix(self, suffix, /)", text_remove_affix<Side::Right>>(),
    method<"replace(self, old, new, /, count=-1)", text_replace>(),
};

}  // namespace

void add_searching_methods(Vm& vm, Type& type) { add_definitions(vm, type, kMethods); }

}  // namespace fathom
