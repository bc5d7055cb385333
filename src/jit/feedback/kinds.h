// Sets of the kinds of value that the compiler tells apart. A subclass's instance is never of its base's kind.
#pragma once

#include <cstdint>

#include "interpreter/generator.h"

namespace fathom::jit {

using Kinds = uint32_t;

inline constexpr Kinds kNatural = 1 << 0;  // these two are the small ints
inline constexpr Kinds kNegative = 1 << 1;
inline constexpr Kinds kFloat = 1 << 2;  // boxed or not
inline constexpr Kinds kBool = 1 << 3;
inline constexpr Kinds kNone = 1 << 4;
inline constexpr Kinds kOtherImmediate = 1 << 5;
inline constexpr Kinds kUnbound = 1 << 6;
inline constexpr Kinds kBigInt = 1 << 7;
inline constexpr Kinds kStr = 1 << 8;
inline constexpr Kinds kTuple = 1 << 9;
inline constexpr Kinds kList = 1 << 10;
inline constexpr Kinds kDict = 1 << 11;
inline constexpr Kinds kSet = 1 << 12;
inline constexpr Kinds kBytes = 1 << 13;
inline constexpr Kinds kByteArray = 1 << 14;
inline constexpr Kinds kRange = 1 << 15;
inline constexpr Kinds kFunction = 1 << 16;
inline constexpr Kinds kBoundMethod = 1 << 17;
inline constexpr Kinds kPlainGenerator = 1 << 18;  // not a coroutine, nor asynchronous
inline constexpr Kinds kOtherObject = 1 << 19;

inline constexpr Kinds kInt = kNatural | kNegative;
inline constexpr Kinds kNumber = kInt | kFloat;
inline constexpr Kinds kNeverPointer = kInt | kBool | kNone | kOtherImmediate | kUnbound;
inline constexpr Kinds kAnyKind = 2 * kOtherObject - 1;
inline constexpr Kinds kBound = kAnyKind & ~kUnbound;
inline constexpr Kinds kObject = kAnyKind & ~kNeverPointer & ~kFloat;
inline constexpr Kinds kWithPlainLength = kStr | kTuple | kList | kDict | kSet | kBytes;

constexpr bool is_within(Kinds some, Kinds all) { return (some & ~all) == 0; }

constexpr bool is_one_sequence(Kinds kinds) { return kinds == kList || kinds == kTuple || kinds == kStr; }

struct ObjectKind {
    Kinds kinds;
    Kind kind;
};
inline constexpr ObjectKind kObjectKinds[] = {
    {kList, Kind::List},           {kTuple, Kind::Tuple},       {kStr, Kind::Str},
    {kDict, Kind::Dict},           {kSet, Kind::Set},           {kBytes, Kind::Bytes},
    {kByteArray, Kind::ByteArray}, {kRange, Kind::Range},       {kFloat, Kind::Float},
    {kBigInt, Kind::BigInt},       {kFunction, Kind::Function}, {kBoundMethod, Kind::BoundMethod}};

inline Kinds kind_of(Value value) {
    if (value.is_small_int()) return value.as_small_int() >= 0 ? kNatural : kNegative;
    if (value.is_immediate_float()) return kFloat;
    if (!value) return kUnbound;
    if (!value.is_object()) return value.is_bool() ? kBool : value.is_none() ? kNone : kOtherImmediate;
    const Object& object = *value.as_object();
    for (const ObjectKind& each : kObjectKinds) {
        if (static_cast<uint16_t>(object.header) == static_cast<uint16_t>(each.kind)) return each.kinds;
    }
    return object.kind() == Kind::Generator && object.shape()->native == &Generator::kClass ? kPlainGenerator
                                                                                            : kOtherObject;
}

}  // namespace fathom::jit
