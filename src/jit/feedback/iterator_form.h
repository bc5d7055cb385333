// The built-in iterators that compiled code advances by itself, and how they are nested.
#pragma once

#include <cstdint>

#include "runtime/object.h"

namespace fathom::jit {

enum class IteratorKind : uint8_t {
    List = 1,
    Tuple,
    Ascii,
    ByteArray,
    Range,
    ReversedList,
    Keys,
    Values,
    Items,
    Enumerate,
    ZipOfTwo,
    ZipOfThree,
    ZipOfFour,
};

const ClassSpec& class_of(IteratorKind kind);
// Whether it is exactly one of those classes.
bool is_known_iterator(const Shape& shape);

// The kind of an iterator, and then the form of each that it draws on, as the digits of a small int.
class IteratorForm {
public:
    static constexpr int kMostIterators = 8;

    explicit IteratorForm(Value digits) : digits_(digits.as_small_int()) {}
    // Empty if any of them is of another kind.
    static Value describe(const Object& iterator);

    IteratorKind take() {
        const int64_t digit = digits_ % (1 << kBits);
        digits_ >>= kBits;
        return static_cast<IteratorKind>(digit);
    }

private:
    static constexpr int kBits = 4;

    int64_t digits_;
};

}  // namespace fathom::jit
