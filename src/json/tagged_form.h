// The one form in which plain data leaves or enters a program's process, in sessions and in judging.
//
// It is JSON, so that CPython reads it at the speed of C. None, booleans, numbers, strings and lists stand for
// themselves. Anything else is an object whose one key is a tag, and holds a list:
//
//   {"$tuple": [...]}, {"$set": [...]}, {"$dict": [key, value, ...]}
//   {"$repr": [class name, text]}                  what is not plain data
//
// A session's messages (sessions/wire_format.h) have attachments and no escapes. They add:
//
//   {"$frozenset": [...]}
//   {"$int": [hexadecimal]}                        beyond 64 bits, since decimal takes quadratic time to read
//   {"$object": [kind, part, ...]}                 a date, a record or the like: see
//   lib/internal/_fathom_session/values.py
//   {"name": value, ...}                           a dict whose keys are short and do not start with `$`
//   {"$text": n}, {"$bytes": n}                    the next n attached bytes
//   {"$ints": n}, {"$floats": n}                   likewise, as a list of 64-bit numbers
//
// Judging puts values inside other JSON, so it has escapes and no attachments. It compares values, and so writes a
// frozenset as a set, every integer in decimal, and no text in a `$repr`. It adds:
//
//   {"$hex": [hexadecimal]}                        bytes
//   {"$complex": [real, imaginary]}
//   {"$fraction": [nearest number, exact text]}, and likewise "$decimal"
//   {"$no_node": []}                               an empty linked list or tree, which equals None and []
//   {"$digest": [text]}                            in place of a large value; see sandbox/value_digest.h
//   {"$json": [text]}                              a job's own JSON, whose keys must not be taken for tags
//
// Nothing refers to anything else, so a value is never larger than a small multiple of its text. The Python halves are
// python/fathom/_wire.py, in a session's caller, and lib/internal/_fathom_trial/values.py, beside a judged program.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace fathom {

// How many containers may lie within each other.
inline constexpr size_t kDeepestPlainValue = 100;

// What holds a list of parts. Those from Tuple on have a tag, and those after Repr are only for judging.
enum class Group : uint8_t {
    List,
    Record,
    Tuple,
    Set,
    FrozenSet,
    Dict,
    BigInteger,
    Object,
    Repr,
    Hexadecimal,
    Complex,
    Fraction,
    Decimal,
    NoNode,
    Digest,
    PlainJson,
};

// In the order of Group.
inline constexpr std::string_view kGroupOpenings[] = {
    "[",
    "{",
    R"({"$tuple":[)",
    R"({"$set":[)",
    R"({"$frozenset":[)",
    R"({"$dict":[)",
    R"({"$int":[)",
    R"({"$object":[)",
    R"({"$repr":[)",
    R"({"$hex":[)",
    R"({"$complex":[)",
    R"({"$fraction":[)",
    R"({"$decimal":[)",
    R"({"$no_node":[)",
    R"({"$digest":[)",
    R"({"$json":[)",
};
static_assert(std::size(kGroupOpenings) == static_cast<size_t>(Group::PlainJson) + 1);

constexpr std::string_view opening_of(Group group) { return kGroupOpenings[static_cast<size_t>(group)]; }
constexpr std::string_view closing_of(Group group) {
    return group == Group::List ? "]" : group == Group::Record ? "}" : "]}";
}

// The tag has its quotes.
constexpr std::optional<Group> group_of_tag(std::string_view tag) {
    for (auto index = static_cast<size_t>(Group::Tuple); index < std::size(kGroupOpenings); ++index) {
        const std::string_view opening = kGroupOpenings[index];
        if (opening.substr(1, opening.size() - 3) == tag) return static_cast<Group>(index);
    }
    return std::nullopt;
}

}  // namespace fathom
