// The methods that take a text apart or put one together: split, partition, strip, join and their kin.
#include <algorithm>

#include "builtins/text/text.h"
#include "runtime/containers/list.h"
#include "runtime/containers/tuple.h"
#include "runtime/text/lanes.h"
#include "runtime/text/search.h"

namespace fathom {
namespace {

void poll_for_piece(Vm& vm, size_t length) { vm.poll(1 + length / 16); }

[[gnu::always_inline]] inline void append_piece(Vm& vm, List& pieces, const Text& text, size_t begin, size_t end) {
    poll_for_piece(vm, end - begin);
    pieces.append(vm, text.piece(vm, begin, end));
}

// The first position from `begin` on, or the last from `end` back, at which `skips` does not hold.
template <class Predicate>
size_t skip_forward(const Text& text, size_t begin, size_t end, Predicate skips) {
    while (begin < end && skips(text[begin])) ++begin;
    return begin;
}

template <class Predicate>
size_t skip_backward(const Text& text, size_t begin, size_t end, Predicate skips) {
    while (end > begin && skips(text[end - 1])) --end;
    return end;
}

// The first position from `begin` on at which `holds` does, which is never at a character from `Plain` to '~'.
template <char Plain, class Predicate>
[[gnu::always_inline]] inline size_t find_break(const Units& text, size_t begin, Predicate holds) {
    return text.visit([&](auto units) {
        for (;; ++begin) {
            begin = lanes::find(units, begin, [](auto some) { return ~lanes::within(some, Plain, '~'); });
            if (begin == units.size() || holds(units[begin])) return begin;
        }
    });
}

// In these four, `limit` counts splits, and the backward ones give the last piece first.
void split_words(Vm& vm, List& pieces, Text text, size_t limit) {
    const auto is_space = [&text](char32_t unit) { return text.is_space(unit); };
    for (size_t begin = 0; (begin = skip_forward(text, begin, text.size, is_space)) < text.size; --limit) {
        const size_t end = limit == 0 ? text.size : find_break<'!'>(text, begin, is_space);
        append_piece(vm, pieces, text, begin, end);
        begin = end;
    }
}

void split_words_backward(Vm& vm, List& pieces, Text text, size_t limit) {
    const auto is_space = [&text](char32_t unit) { return text.is_space(unit); };
    const auto is_in_word = [&text](char32_t unit) { return !text.is_space(unit); };
    for (size_t end = text.size; (end = skip_backward(text, 0, end, is_space)) > 0; --limit) {
        const size_t begin = limit == 0 ? 0 : skip_backward(text, 0, end, is_in_word);
        append_piece(vm, pieces, text, begin, end);
        end = begin;
    }
}

template <class Unit>
void split_at_unit(Vm& vm, List& pieces, const Text& text, std::span<const Unit> units, Unit separator) {
    for (size_t begin = 0; begin <= units.size();) {
        const size_t end = lanes::find(units, begin, [separator](auto some) { return some == separator; });
        append_piece(vm, pieces, text, begin, end);
        begin = end + 1;
    }
}

void split_at(Vm& vm, List& pieces, const Text& text, Units separator, size_t limit) {
    if (separator.size == 1 && separator.width <= text.width && limit >= text.size) {
        return text.visit([&]<class Unit>(std::span<const Unit> units) {
            split_at_unit(vm, pieces, text, units, static_cast<Unit>(separator[0]));
        });
    }
    const Searcher searcher(vm, text, separator);
    size_t begin = 0;
    for (size_t found = 0; limit != 0 && (found = searcher.first(begin, text.size)) != Searcher::kNotFound; --limit) {
        append_piece(vm, pieces, text, begin, found);
        begin = found + separator.size;
    }
    append_piece(vm, pieces, text, begin, text.size);
}

void split_backward_at(Vm& vm, List& pieces, const Text& text, Units separator, size_t limit) {
    const Searcher searcher(vm, text, separator);
    size_t end = text.size;
    for (size_t found = 0; limit != 0 && (found = searcher.last(0, end)) != Searcher::kNotFound; --limit) {
        append_piece(vm, pieces, text, found + separator.size, end);
        end = found;
    }
    append_piece(vm, pieces, text, 0, end);
}

[[gnu::always_inline]] inline Value piece_of(Vm& vm, Str& text, size_t begin, size_t end) {
    return quick_substring(vm, text, begin, end);
}

Value piece_of(Vm& vm, Bytes& bytes, size_t begin, size_t end) {
    return end - begin == bytes.size() ? &bytes : Bytes::create(vm, {bytes.view().data() + begin, end - begin});
}

// The pieces of a long text are mostly turned into numbers, and dropped.
constexpr size_t kShortestBurst = size_t{1} << 17;

// Begins a burst, and gives the list for it.
List& prepare_for_pieces(Vm& vm, size_t text_size, size_t most_pieces) {
    const size_t list_bytes = most_pieces * sizeof(Value);
    vm.heap.begin_burst(text_size + most_pieces * (sizeof(Str) + kLongestShortAscii) + list_bytes);
    return vm.has_room_for(4 * list_bytes) ? *List::with_room(vm, most_pieces) : *List::create(vm);
}

// An ASCII str or an exact bytes, at every unit for which the test holds.
template <bool KeepsEmpty, class Narrow, class Test>
List* split_narrow(Vm& vm, Narrow& text, const Test& separates) {
    constexpr size_t kUsualCount = 4;
    const Units whole = Text::of(&text);
    const bool is_long = whole.size >= kShortestBurst;
    List& pieces = is_long ? prepare_for_pieces(vm, whole.size, lanes::count(whole.typed<uint8_t>(), separates) + 1)
                           : *List::with_room(vm, kUsualCount);
    size_t begin = 0;
    lanes::for_each_break(
        whole.typed<uint8_t>(), separates, [&](size_t end) __attribute__((always_inline)) {
            if (KeepsEmpty || end != begin) {
                poll_for_piece(vm, end - begin);
                pieces.append(vm, piece_of(vm, text, begin, end));
            }
            begin = end + 1;
        });
    if (is_long) {
        vm.heap.end_burst();
        pieces.trim(vm);
    }
    return &pieces;
}

template <class Narrow>
List* split_narrow_words(Vm& vm, Narrow& text) {
    vm.poll(text.size() / 16);
    return split_narrow<false>(vm, text, [](auto some) {
        // The four separators before the space are white in a str only.
        return lanes::within(some, '\t', '\r') | lanes::within(some, std::is_same_v<Narrow, Str> ? 0x1C : ' ', ' ');
    });
}

template <bool IsBackward>
[[gnu::noinline]] Result<List*> split_any(Vm& vm, Text self, Value separator_value, int64_t most_splits) {
    List* pieces = List::create(vm);
    const auto limit = static_cast<size_t>(most_splits);
    bool is_backward = IsBackward;
    if (separator_value.is_none()) {
        vm.poll(self.size / 16);
        (IsBackward ? split_words_backward : split_words)(vm, *pieces, self, limit);
    } else {
        const Text separator = TRY(self.operand(vm, separator_value, "must be str or None, not {}"));
        if (separator.empty()) return vm.raise(ValueError, "empty separator");
        // Occurrences of one character cannot overlap, so all of them are the same from either end.
        is_backward = is_backward && (separator.size > 1 || most_splits >= 0);
        is_backward ? split_backward_at(vm, *pieces, self, separator, limit)
                    : split_at(vm, *pieces, self, separator, limit);
    }
    if (is_backward) std::reverse(pieces->items, pieces->items + pieces->size());
    return pieces;
}

template <bool IsBackward>
Result<List*> text_split(Vm& vm, Value self, Value separator, int64_t most_splits) {
    if (Str* text = self.try_as<Str>(); text != nullptr && text->is_ascii && most_splits < 0) {
        if (separator.is_none()) return split_narrow_words(vm, *text);
        if (const Str* mark = separator.try_as<Str>(); mark != nullptr && mark->is_ascii && mark->size() == 1)
            return split_narrow<true>(vm, *text, [unit = *mark->units<uint8_t>()](auto some) { return some == unit; });
    }
    if (self.is_exactly<Bytes>() && separator.is_none() && most_splits < 0)
        return split_narrow_words(vm, self.as<Bytes>());
    return split_any<IsBackward>(vm, Text::of(self), separator, most_splits);
}

List* text_split_lines(Vm& vm, Text self, bool keeps_ends) {
    const auto ends_line = [&self](char32_t unit) {
        return self.is_str() ? unicode::has(unit, unicode::kLineBreak) : unit == '\n' || unit == '\r';
    };
    List* lines = List::create(vm);
    for (size_t begin = 0; begin < self.size;) {
        const size_t end = find_break<' '>(self, begin, ends_line);
        const bool is_pair = end + 1 < self.size && self[end] == '\r' && self[end + 1] == '\n';
        const size_t next = std::min(self.size, end + (is_pair ? 2 : 1));
        append_piece(vm, *lines, self, begin, keeps_ends ? next : end);
        begin = next;
    }
    return lines;
}

template <bool IsBackward>
Result<Tuple*> text_partition(Vm& vm, Text self, Value separator_value) {
    const Text separator = TRY(self.operand(vm, separator_value));
    if (separator.empty()) return vm.raise(ValueError, "empty separator");
    const Searcher searcher(vm, self, separator);
    size_t begin = IsBackward ? searcher.last(0, self.size) : searcher.first(0, self.size);
    size_t end = begin + separator.size;
    if (begin == Searcher::kNotFound) begin = end = IsBackward ? 0 : self.size;
    const Value middle = begin == end || self.kind == Kind::ByteArray ? self.piece(vm, begin, end) : separator_value;
    return Tuple::of(vm, self.piece(vm, 0, begin), middle, self.piece(vm, end, self.size));
}

enum Ends : uint8_t { kLeft = 1, kRight = 2, kBoth = kLeft | kRight };

template <class Predicate>
Value strip_while(Vm& vm, const Text& text, Ends ends, Predicate strips) {
    const size_t begin = (ends & kLeft) != 0 ? skip_forward(text, 0, text.size, strips) : 0;
    const size_t end = (ends & kRight) != 0 ? skip_backward(text, begin, text.size, strips) : text.size;
    vm.poll((text.size - (end - begin)) / 8);
    return text.piece(vm, begin, end);
}

Result<Value> strip(Vm& vm, const Text& text, Value characters, Ends ends) {
    if (characters.is_none()) return strip_while(vm, text, ends, [&](char32_t unit) { return text.is_space(unit); });
    if (text.is_str() && !characters.is<Str>()) {
        return vm.raise(TypeError, "{}strip arg must be None or str", ends == kBoth ? "" : ends == kLeft ? "l" : "r");
    }
    const Text set = TRY(text.operand(vm, characters));
    return strip_while(vm, text, ends, [&](char32_t unit) {
        vm.poll(set.size / 16);
        return skip_forward(set, 0, set.size, [unit](char32_t member) { return member != unit; }) < set.size;
    });
}

template <Ends Which>
Result<Value> text_strip(Vm& vm, Text self, Value characters) {
    return strip(vm, self, characters, Which);
}

// No Python code runs between the pass that measures and the pass that copies, so both see the same items.
Result<Value> join_strs(Vm& vm, const Text& separator, Values items) {
    size_t size = saturating_multiply(separator.size, items.size() - 1);
    char32_t largest = items.size() > 1 ? separator.bound : 0;
    for (const Value& item : items) {
        const Str* text = item.try_as<Str>();
        if (text == nullptr) [[unlikely]] {
            return vm.raise(TypeError, "sequence item {}: expected str instance, {} found", &item - items.data(),
                            vm.type_of(item));
        }
        size = saturating_add(size, text->size());
        if (!text->is_ascii) largest = std::max(largest, text->character_bound());
    }
    if (items.size() == 1) return exact_str(vm, items[0].as<Str>());
    const Draft result = TRY(separator.draft(vm, size, largest));
    UnitWriter writer = result.writer;
    const Units between = separator;
    writer.copy(items[0].as<Str>());
    for (const Value item : items.subspan(1)) {
        if (!between.empty()) writer.copy(between);
        const Units units = item.as<Str>();
        if (units.size == 1) {
            writer.put(units[0]);
        } else {
            writer.copy(units);
        }
    }
    return result.object;
}

[[gnu::always_inline]] inline Result<std::string_view> bytes_of(Vm& vm, Value item) {
    return item.is<Bytes>() ? item.as<Bytes>().view() : TRY(buffer_of(vm, item)).view();
}

// Joining reads each item twice, so no Python code may run meanwhile. This runs all that there is first.
Result<Values> with_classes_read(Vm& vm, Value sequence, Values items) {
    const auto runs_code = [](Value item) {
        return !item.is_exactly<Bytes>() && has_buffer(item) && !has_native_buffer(item);
    };
    if (std::ranges::none_of(items, runs_code)) return items;
    Tuple* copy = Tuple::create(vm, items);
    for (size_t index = 0; index < copy->size(); ++index) {
        vm.poll();
        if (has_buffer((*copy)[index]))
            copy->slots()[index] = Bytes::create(vm, TRY(buffer_of(vm, (*copy)[index])).view());
    }
    // That code may even have given another item a `__buffer__`.
    if (*plain_length(sequence) != items.size() || std::ranges::any_of(copy->values(), runs_code))
        return vm.raise(RuntimeError, "sequence changed size during iteration");
    return copy->values();
}

Result<Value> join_buffers(Vm& vm, const Text& separator, Values items) {
    size_t size = saturating_multiply(separator.size, items.size() - 1);
    for (const Value& item : items) {
        if (!item.is<Bytes>() && !has_buffer(item)) {
            return vm.raise(TypeError, "sequence item {}: expected a bytes-like object, {} found", &item - items.data(),
                            vm.type_of(item));
        }
        size = saturating_add(size, TRY(bytes_of(vm, item)).size());
    }
    if (items.size() == 1 && separator.kind == Kind::Bytes && items[0].is_exactly<Bytes>()) return items[0];
    Draft result = TRY(separator.draft(vm, size, separator.bound));
    for (const Value& item : items) {
        if (&item != items.data()) result.writer.copy(separator);
        result.writer.copy(TRY(bytes_of(vm, item)));
    }
    return result.object;
}

Result<Value> join_items(Vm& vm, Value self, Value iterable) {
    if (!iterable.is_exactly<List>() && !iterable.is_exactly<Tuple>()) {
        const Result<Value> iterator = get_iterator(vm, iterable);
        if (iterator.raised() && vm.catch_pending(TypeError)) return vm.raise(TypeError, "can only join an iterable");
        iterable = TRY(to_list(vm, TRY(iterator)));
    }
    const Values items = iterable.is<List>() ? iterable.as<List>().values() : iterable.as<Tuple>().values();
    const Text separator = Text::of(self);
    if (items.empty()) return separator.piece(vm, 0, 0);
    vm.poll(items.size());
    return separator.is_str() ? join_strs(vm, separator, items)
                              : join_buffers(vm, separator, TRY(with_classes_read(vm, iterable, items)));
}

Result<Value> text_join(Vm& vm, Value self, Value iterable) {
    return without_resizing(vm, *self.as_object(), [&] { return join_items(vm, self, iterable); });
}

constexpr Definition kMethods[] = {
    method<"split(self, /, sep=None, maxsplit=-1)", text_split<false>>(),
    method<"rsplit(self, /, sep=None, maxsplit=-1)", text_split<true>>(),
    method<"splitlines(self, /, keepends=False)", text_split_lines>(),
    method<"partition(self, sep, /)", text_partition<false>>(),
    method<"rpartition(self, sep, /)", text_partition<true>>(),
    method<"strip(self, chars=None, /)", text_strip<kBoth>>(),
    method<"lstrip(self, chars=None, /)", text_strip<kLeft>>(),
    method<"rstrip(self, chars=None, /)", text_strip<kRight>>(),
    method<"join(self, iterable, /)", text_join>(),
};

}  // namespace

void add_splitting_methods(Vm& vm, Type& type) { add_definitions(vm, type, kMethods); }

}  // namespace fathom
