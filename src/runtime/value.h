// A Value is any Python object, in one 64-bit word. The low bits say which form it has:
//
//   ...1   an integer of 63 bits
//   ..10   a float, rotated so that two bits of its exponent are the tag
//   .100   None, False, True, NotImplemented or Ellipsis
//   .000   a pointer to an Object; zero is the empty Value, which stands for "absent" and never reaches a program
//
// Floats that are zero, infinite, or between about 1e-38 and 1e38 in size fit the word. The rest are boxed, and so is
// NaN, whose identity a program can observe. Integers and floats that fit are never boxed, unless they are instances of
// a subclass.
#pragma once

#include <bit>
#include <cstdint>
#include <span>

#include "base/result.h"
#include "heap/cards.h"

namespace fathom {

struct Object;
template <class T>
class Field;

class Value {
public:
    static constexpr int64_t kLargestSmallInt = (int64_t{1} << 62) - 1;
    static constexpr int64_t kSmallestSmallInt = -(int64_t{1} << 62);

    constexpr Value() = default;
    Value(const Object* object) : word_(reinterpret_cast<uintptr_t>(object)) {}
    template <class T>
    Value(const Field<T>& field) : Value(field.value()) {}

    static constexpr Value from_word(uint64_t word) {
        Value value;
        value.word_ = word;
        return value;
    }
    static constexpr Value none() { return from_word(kNone); }
    static constexpr Value boolean(bool truth) { return from_word(truth ? kTrue : kFalse); }
    static constexpr Value not_implemented() { return from_word(kNotImplemented); }
    static constexpr Value ellipsis() { return from_word(kEllipsis); }

    static constexpr bool fits_small_int(int64_t number) {
        return number >= kSmallestSmallInt && number <= kLargestSmallInt;
    }
    // The number must fit, as every length and index does. Otherwise use make_int().
    template <class Number>
    requires std::is_integral_v<Number>
    static constexpr Value small_int(Number number) { return from_word(static_cast<uint64_t>(number) << 1 | 1); }
    // Empty if the number must be boxed. Most code wants make_float().
    static constexpr Value immediate_float(double number) {
        const uint64_t word = std::rotl(std::bit_cast<uint64_t>(number) + kFloatBias, 4);
        return (word & 3) == 2 && !__builtin_isnan(number) ? from_word(word) : Value();
    }

    constexpr uint64_t word() const { return word_; }
    // True unless empty. This is not Python's truth: see is_true().
    constexpr explicit operator bool() const { return word_ != 0; }
    // Python's `is`.
    friend constexpr bool operator==(Value, Value) = default;

    constexpr bool is_small_int() const { return (word_ & 1) != 0; }
    constexpr bool is_immediate_float() const { return (word_ & 3) == 2; }
    constexpr bool is_none() const { return word_ == kNone; }
    constexpr bool is_bool() const { return (word_ | 8) == kTrue; }
    constexpr bool is_not_implemented() const { return word_ == kNotImplemented; }
    // For a Value that is not empty. The same goes for is(), is_exactly() and try_as().
    constexpr bool is_object() const { return (word_ & 7) == 0; }
    // For optional arguments.
    constexpr bool is_absent_or_none() const { return (word_ | kNone) == kNone; }

    constexpr int64_t as_small_int() const { return static_cast<int64_t>(word_) >> 1; }
    constexpr double as_immediate_float() const { return std::bit_cast<double>(std::rotr(word_, 4) - kFloatBias); }
    constexpr bool as_bool() const { return word_ == kTrue; }
    Object* as_object() const { return std::bit_cast<Object*>(word_); }
    constexpr Value or_none() const { return word_ == 0 ? none() : *this; }

    // Whether this is a T, or an instance of a subclass.
    template <class T>
    bool is() const;
    template <class T>
    bool is_exactly() const;
    template <class T>
    T& as() const {
        return *static_cast<T*>(as_object());
    }
    template <class T>
    T* try_as() const {
        return is<T>() ? &as<T>() : nullptr;
    }

private:
    static constexpr uint64_t kNone = 0x04;
    static constexpr uint64_t kNotImplemented = 0x0C;
    static constexpr uint64_t kFalse = 0x14;
    static constexpr uint64_t kTrue = 0x1C;
    static constexpr uint64_t kEllipsis = 0x24;
    // Moves the common exponents into one quarter of their range, and gives that quarter the tag.
    static constexpr uint64_t kFloatBias = (uint64_t{1} << 59) + (uint64_t{2} << 60);

    uint64_t word_ = 0;
};

template <>
inline constexpr bool kHasSpareWord<Value> = true;

// A Value inside a heap object. Its assignment is the write barrier, so never store through a Value* or with memcpy.
class Slot : public Value {
public:
    constexpr Slot() = default;
    Slot(const Slot&) = default;
    // NOLINTNEXTLINE(bugprone-unhandled-self-assignment): it is one word
    [[gnu::always_inline]] Slot& operator=(const Slot& other) {
        *this = Value(other);
        return *this;
    }
    [[gnu::always_inline]] Slot& operator=(Value value) {
        initialize(value);
        const bool is_known_empty = __builtin_constant_p(value.word() == 0) && !value;
        if (value.is_object() && !is_known_empty) record_store(this);
        return *this;
    }
    // Without the barrier: for an object that is young, since nothing has been allocated after it.
    void initialize(Value value) { Value::operator=(value); }
};

// The same for a pointer of a known type. It may be null.
template <class T>
class Field {
public:
    Field& operator=(T* pointer) {
        initialize(pointer);
        record_store(this);
        return *this;
    }
    Field& operator=(std::nullptr_t) {
        initialize(nullptr);
        return *this;
    }
    void initialize(T* pointer) { slot_.initialize(Value::from_word(reinterpret_cast<uintptr_t>(pointer))); }
    T* get() const { return std::bit_cast<T*>(slot_.word()); }
    T* operator->() const { return get(); }
    T& operator*() const { return *get(); }
    operator T*() const { return get(); }
    Value value() const { return slot_; }

private:
    Slot slot_;
};

// Values that something else keeps alive: registers, a native stack frame, or a heap object.
using Values = std::span<const Value>;

// Stores many values into an object. The ranges may overlap.
inline void copy_slots(Slot* target, const Value* source, size_t count) {
    if (static_cast<ptrdiff_t>(count) <= 0) return;
    __builtin_memmove(static_cast<void*>(target), source, count * sizeof(Value));
    record_stores(target, count * sizeof(Value));
}

}  // namespace fathom
