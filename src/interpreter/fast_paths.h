// What the dispatch loop does inline. Each gives the empty Value, or false, for any case that it leaves to the handler.
#pragma once

#include <cstdint>
#include <utility>

#include "runtime/code/linked_code.h"
#include "runtime/containers/dict.h"
#include "runtime/containers/list.h"
#include "runtime/containers/slice.h"
#include "runtime/containers/tuple.h"
#include "runtime/internals.h"
#include "runtime/protocols/quick_compare.h"
#include "runtime/text/bytes.h"
#include "runtime/text/str.h"
#include "runtime/types/attribute_storage.h"
#include "runtime/types/type.h"

#define FATHOM_INLINE [[gnu::always_inline]] inline

namespace fathom::fast {

FATHOM_INLINE bool are_small_ints(Value left, Value right) { return (left.word() & right.word() & 1) != 0; }

FATHOM_INLINE bool are_immediate_floats(Value left, Value right) {
    return (((left.word() - 2) | (right.word() - 2)) & 3) == 0;
}

// Small ints compare and add as their words do, apart from the tag.
FATHOM_INLINE int64_t signed_word(Value value) { return static_cast<int64_t>(value.word()); }
FATHOM_INLINE Value from_signed_word(int64_t word) { return Value::from_word(static_cast<uint64_t>(word)); }

template <BinaryOperator Operation>
FATHOM_INLINE bool on_ints(Value left, Value right, Value& result) {
    using enum BinaryOperator;
    int64_t word = 0;
    if constexpr (Operation == Add) {
        if (__builtin_add_overflow(signed_word(left) - 1, signed_word(right), &word)) return false;
    } else if constexpr (Operation == Subtract) {
        if (__builtin_sub_overflow(signed_word(left), signed_word(right) - 1, &word)) return false;
    } else if constexpr (Operation == Multiply) {
        if (__builtin_mul_overflow(signed_word(left) - 1, right.as_small_int(), &word)) return false;
        ++word;
    } else if constexpr (Operation == FloorDivide || Operation == Modulo) {
        const int64_t divisor = right.as_small_int();
        if (divisor <= 0) return false;
        const int64_t quotient = left.as_small_int() / divisor;
        const int64_t remainder = left.as_small_int() % divisor;
        const int64_t borrow = remainder >> 63;
        word = 2 * (Operation == Modulo ? remainder + (divisor & borrow) : quotient + borrow) + 1;
    } else if constexpr (Operation == Power) {
        if (right.as_small_int() < 0) return false;
        result = Value::small_int(1);
        const int64_t exponent = left == Value::small_int(-1) ? right.as_small_int() & 1 : right.as_small_int();
        for (int64_t rest = exponent; rest != 0; rest >>= 1) {
            if ((rest & 1) != 0 && !on_ints<Multiply>(result, left, result)) return false;
            if (rest != 1 && !on_ints<Multiply>(left, left, left)) return false;
        }
        return true;
    } else if constexpr (Operation == ShiftLeft || Operation == ShiftRight) {
        const auto count = static_cast<uint64_t>(right.as_small_int());
        if (count > 62) return false;
        word = Operation == ShiftRight ? signed_word(left) >> count : static_cast<int64_t>((left.word() - 1) << count);
        if (Operation == ShiftLeft && word >> count != signed_word(left) - 1) return false;
        word |= 1;
    } else if constexpr (Operation == BitAnd) {
        word = signed_word(left) & signed_word(right);
    } else if constexpr (Operation == BitOr) {
        word = signed_word(left) | signed_word(right);
    } else {
        static_assert(Operation == BitXor);
        word = (signed_word(left) ^ signed_word(right)) | 1;
    }
    result = from_signed_word(word);
    return true;
}

// CPython's `x ** 2` is the C library's pow(), which may differ from `x * x` when the exact square lies almost halfway
// between two floats. This is true within 1/32 of a unit of that.
FATHOM_INLINE bool is_square_near_tie(double number) {
    const uint64_t mantissa = std::bit_cast<uint64_t>(number) << 11 | uint64_t{1} << 63;
    const auto square = static_cast<uint64_t>(static_cast<unsigned __int128>(mantissa) * mantissa >> 64);
    const uint64_t rounded_off = (square << (square >> 63 ^ 1)) & 0x7FF;
    return rounded_off - (0x400 - 0x40) <= 0x80;
}

template <BinaryOperator Operation>
inline constexpr bool kAppliesToFloats = Operation == BinaryOperator::Add || Operation == BinaryOperator::Subtract ||
                                         Operation == BinaryOperator::Multiply ||
                                         Operation == BinaryOperator::TrueDivide || Operation == BinaryOperator::Power;

template <BinaryOperator Operation>
FATHOM_INLINE bool on_doubles(double first, double second, Value& result) {
    using enum BinaryOperator;
    if (Operation == TrueDivide && second == 0) return false;
    // An infinite result may be an error, and then it is the handler's to raise.
    if (Operation == Power && (second != 2 || !(first * first < 1e300) || is_square_near_tie(first))) return false;
    const double number = Operation == Add          ? first + second
                          : Operation == Subtract   ? first - second
                          : Operation == Multiply   ? first * second
                          : Operation == TrueDivide ? first / second
                                                    : first * first;
    result = Value::immediate_float(number);
    return __builtin_expect(static_cast<bool>(result), 1);
}

// The three cases of arithmetic are separate, so that each can be straight code with a dispatch of its own.
template <BinaryOperator Operation>
FATHOM_INLINE bool both_ints(Value left, Value right, Value& result) {
    if constexpr (Operation == BinaryOperator::TrueDivide) {
        return false;
    } else {
        return __builtin_expect(are_small_ints(left, right), 1) &&
               __builtin_expect(on_ints<Operation>(left, right, result), 1);
    }
}

template <BinaryOperator Operation>
FATHOM_INLINE bool both_floats(Value left, Value right, Value& result) {
    return kAppliesToFloats<Operation> && __builtin_expect(are_immediate_floats(left, right), 1) &&
           on_doubles<Operation>(left.as_immediate_float(), right.as_immediate_float(), result);
}

template <BinaryOperator Operation>
FATHOM_INLINE bool mixed_numbers(Value left, Value right, Value& result) {
    double first = 0;
    double second = 0;
    return kAppliesToFloats<Operation> && (Operation == BinaryOperator::TrueDivide || !are_small_ints(left, right)) &&
           read_double(left, first) && read_double(right, second) && on_doubles<Operation>(first, second, result);
}

// For anything but two small ints or two floats.
FATHOM_INLINE bool compare_others(Comparison comparison, Value left, Value right, bool& truth) {
    if (is_equality(comparison) && left.is_exactly<Str>() && right.is_exactly<Str>()) {
        const Str& first = left.as<Str>();
        const Str& second = right.as<Str>();
        const bool surely_differ = first.size() != second.size() || (first.size() != 0 && first[0] != second[0]);
        if (!surely_differ && first.size() > kLongestQuickStr) return false;
        truth = (surely_differ || (left != right && !first.equals(second))) == (comparison == Comparison::NotEqual);
        return true;
    }
    double first = 0;
    double second = 0;
    if (!read_double(left, first) || !read_double(right, second)) return false;
    truth = holds(comparison, first, second);
    return true;
}

FATHOM_INLINE bool truth(Value value, bool& truth) {
    if (value.is_bool()) {
        truth = value.as_bool();
    } else if (value.is_small_int()) {
        truth = value != Value::small_int(0);
    } else if (value.is_none()) {
        truth = false;
    } else if (const size_t* length = plain_length(value)) {
        truth = *length != 0;
    } else if (value.is<Instance>()) {
        const Type& type = value.as_object()->type();
        truth = true;
        return !type.special(Special::Bool) && !type.special(Special::Length);
    } else {
        return false;
    }
    return true;
}

inline constexpr size_t kLongestQuickSearch = 32;

// `in`, for a character in a short string, or for a small int or a string among a few of their kind.
FATHOM_INLINE Answer search_sequence(Value container, Value wanted) {
    if (container.is_exactly<Str>()) {
        const Str& text = container.as<Str>();
        const bool is_character = wanted.is_exactly<Str>() && wanted.as<Str>().byte_size() == 1;
        if (!is_character || text.width != 1 || text.size() > 4 * kLongestQuickSearch) return Answer::Unknown;
        return answer_of(text.latin1().find(wanted.as<Str>().latin1()[0]) != std::string_view::npos);
    }
    if (!container.is_exactly<Tuple>() && !container.is_exactly<List>()) return Answer::Unknown;
    const Values items = container.is<List>() ? container.as<List>().values() : container.as<Tuple>().values();
    const bool is_word = wanted.is_exactly<Str>() && wanted.as<Str>().size() <= kLongestQuickSearch;
    if (items.size() > kLongestQuickSearch || !(wanted.is_small_int() || is_word)) return Answer::Unknown;
    for (const Value item : items) {
        if (is_word ? !item.is_exactly<Str>() : !item.is_small_int()) return Answer::Unknown;
        if (item == wanted || (is_word && item.as<Str>().equals(wanted.as<Str>()))) return Answer::Yes;
    }
    return Answer::No;
}

FATHOM_INLINE Value get_character(const Vm& vm, const Str& text, size_t index) {
    if (index >= text.size()) return {};
    const char32_t character = text[index];
    return character < std::size(vm.latin1_characters) ? vm.latin1_characters[character] : nullptr;
}

FATHOM_INLINE Value get_item(const Vm& vm, Value container, Value key) {
    if (!key.is_small_int()) return {};
    if (container.is_exactly<List>()) [[likely]] {
        const List& list = container.as<List>();
        if (static_cast<size_t>(key.as_small_int()) < list.size()) [[likely]] {
            return list[static_cast<size_t>(key.as_small_int())];
        }
        const size_t index = wrap_index(key.as_small_int(), list.size());
        return index < list.size() ? Value(list[index]) : Value();
    }
    if (container.is_exactly<Tuple>()) {
        const Tuple& tuple = container.as<Tuple>();
        const size_t index = wrap_index(key.as_small_int(), tuple.size());
        return index < tuple.size() ? tuple[index] : Value();
    }
    if (container.is_exactly<Str>()) {
        return get_character(vm, container.as<Str>(), wrap_index(key.as_small_int(), container.as<Str>().size()));
    }
    if (container.is_exactly<ByteArray>() || container.is_exactly<Bytes>()) {
        const std::string_view bytes =
            container.is<Bytes>() ? container.as<Bytes>().view() : container.as<ByteArray>().view();
        const size_t index = wrap_index(key.as_small_int(), bytes.size());
        return index < bytes.size() ? Value::small_int(static_cast<uint8_t>(bytes[index])) : Value();
    }
    return {};
}

FATHOM_INLINE bool set_item(Value container, Value key, Value value) {
    if (!key.is_small_int()) return false;
    if (container.is_exactly<List>()) [[likely]] {
        const List& list = container.as<List>();
        const size_t index = wrap_index(key.as_small_int(), list.size());
        if (index >= list.size()) [[unlikely]] {
            return false;
        }
        list[index] = value;
        return true;
    }
    if (!container.is_exactly<ByteArray>() || !value.is_small_int() ||
        value.word() > Value::small_int(UINT8_MAX).word())
        return false;
    const ByteArray& bytes = container.as<ByteArray>();
    const size_t index = wrap_index(key.as_small_int(), bytes.size());
    if (index >= bytes.size()) return false;
    bytes.data()[index] = static_cast<uint8_t>(value.as_small_int());
    return true;
}

FATHOM_INLINE DictEntry* dict_entry(Value container, Value key) {
    return container.is_exactly<Dict>() ? container.as<Dict>().find_quickly(key).entry : nullptr;
}

FATHOM_INLINE bool append(Value target, Value item) {
    if (!target.is<List>() || !target.as<List>().has_spare_slot()) return false;
    List& list = target.as<List>();
    list.items[list.length++] = item;
    return true;
}

// The items of a tuple or a list that has exactly `count`, or null.
FATHOM_INLINE const Value* exactly(Value sequence, size_t count) {
    if (sequence.is_exactly<Tuple>())
        return sequence.as<Tuple>().size() == count ? sequence.as<Tuple>().begin() : nullptr;
    return sequence.is_exactly<List>() && sequence.as<List>().size() == count ? sequence.as<List>().items : nullptr;
}

FATHOM_INLINE Tuple* allocate_tuple(Vm& vm, size_t count) {
    auto* tuple =
        static_cast<Tuple*>(count != 0 ? vm.heap.allocate_quickly(sizeof(Tuple) + Tuple::bytes_for(count)) : nullptr);
    if (tuple == nullptr) return nullptr;
    tuple->header = vm.core_header(Kind::Tuple);
    tuple->length = count;
    return tuple;
}

FATHOM_INLINE bool has_stamp(Value object, const AttributeCache& cache) {
    return object.is_object() && object.as_object()->shape()->stamp == cache.stamp;
}

// For a site that meets several shapes: what the shared cache knows about this one, or null.
FATHOM_INLINE const Lookup* shared_lookup(Vm& vm, uint32_t stamp, const Frame& frame, const Instruction& instruction) {
    const Str& name = name_operand(*frame.code, instruction.c);
    const Lookup& lookup = vm.internals().lookup_entry(stamp, name);
    return lookup.stamp == stamp && lookup.name == &name && lookup.is_final ? &lookup : nullptr;
}

// Brings the way for the object's shape into the instruction's OffsetCache, if it can.
FATHOM_INLINE bool refresh_offset(Vm& vm, Value object, const Frame& frame, Instruction* instruction) {
    const Lookup* lookup = shared_lookup(vm, vm.shape_of(object).stamp, frame, *instruction);
    if (lookup == nullptr || !lookup->is_inline()) return false;
    auto& cache = cache_of<OffsetCache>(instruction);
    cache.older = std::exchange(cache.recent, {lookup->stamp, lookup->position});
    return true;
}

// The same for a MethodCache.
FATHOM_INLINE bool refresh_method(Vm& vm, Value object, const Frame& frame, Instruction* instruction) {
    const Lookup* lookup = shared_lookup(vm, vm.shape_of(object).stamp, frame, *instruction);
    if (lookup == nullptr || lookup->access != Lookup::Access::Method) return false;
    auto& cache = cache_of<MethodCache>(instruction);
    const Object* function = lookup->class_entry->as_object();
    cache = {lookup->stamp, cache.function == function ? cache.stamp : lookup->stamp, function};
    return true;
}

FATHOM_INLINE Slot& overflow_attribute(Value object, const AttributeCache& cache) {
    Object& instance = *object.as_object();
    return slot_at(instance, instance.shape()->attributes_offset).as<SlotArray>()[cache.position];
}

FATHOM_INLINE Dict& dict_of(Value object) {
    return slot_at(*object.as_object(), object.as_object()->shape()->attributes_offset).as<Dict>();
}

// Null unless the attribute is where it was last time.
FATHOM_INLINE Slot* attribute_in_dict(Value object, const AttributeCache& cache) {
    if (!has_stamp(object, cache)) return nullptr;
    DictTable* table = dict_of(object).table;
    if (table == nullptr || cache.position >= table->used) return nullptr;
    DictEntry& entry = table->entries()[cache.position];
    return entry.key.as_object() == cache.pointer ? &entry.value : nullptr;
}

FATHOM_INLINE bool is_cached_type(Value object, const AttributeCache& cache) {
    return has_stamp(object, cache) && object.as<Type>().stamp == cache.position;
}

// So that stepping past the end cannot overflow.
FATHOM_INLINE bool is_modest(Value number) {
    constexpr uint64_t kLargest = Value::kLargestSmallInt / 2;
    return number.is_small_int() && static_cast<uint64_t>(number.as_small_int()) + kLargest < 2 * kLargest;
}

// A loop's two registers hold one of:
//   an int, an int        the end and the next number of a range with step 1
//   a Range, an int       any other range, and its next number
//   a list, tuple, str or bytes, and the next index
//   an iterator, None
// This sets up all but the last.
FATHOM_INLINE bool start_loop(Value source, Value* state) {
    if (source.is_exactly<List>() || source.is_exactly<Tuple>() || source.is_exactly<Str>() ||
        source.is_exactly<Bytes>()) {
        state[0] = source;
        state[1] = Value::small_int(0);
        return true;
    }
    const Range* range = source.try_as<Range>();
    if (range == nullptr || !is_modest(range->start) || !is_modest(range->stop) || !is_modest(range->step))
        return false;
    state[0] = range->step == Value::small_int(1) ? Value(range->stop) : source;
    state[1] = range->start;
    return true;
}

}  // namespace fathom::fast
