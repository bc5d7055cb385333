// Comparing returned values. Their text has been checked, which bounds the depth of every recursion here.
#include <algorithm>
#include <cmath>
#include <cstdlib>

#include "judging/comparison.h"
#include "machine/errors.h"

namespace fathom {
namespace {

using Kind = Json::Kind;

enum class Type : uint8_t { None, Number, Str, Bytes, Complex, List, Tuple, Set, Dict, Opaque };

// One level of a value, whichever way it was written.
struct Shape {
    Type type;
    std::string text = {};         // of what has no parts
    std::vector<Json> parts = {};  // a dict's keys and values alternate
};

Shape shape_of_group(Group group, std::vector<Json> parts) {
    const auto starts_with = [&](Kind kind) { return !parts.empty() && parts[0].kind() == kind; };
    switch (group) {
        case Group::NoNode: return {Type::List};
        case Group::Tuple: return {Type::Tuple, {}, std::move(parts)};
        case Group::Set: return {Type::Set, {}, std::move(parts)};
        case Group::Complex: return {Type::Complex, {}, std::move(parts)};
        case Group::Dict:
            if (parts.size() % 2 != 0) break;
            return {Type::Dict, {}, std::move(parts)};
        case Group::Fraction:
        case Group::Decimal:
            if (!starts_with(Kind::Number)) break;
            return {Type::Number, std::string(parts[0].text())};
        case Group::Hexadecimal:
        case Group::Repr:
            if (!starts_with(Kind::String)) break;
            return {group == Group::Repr ? Type::Opaque : Type::Bytes, parts[0].string()};
        default: break;
    }
    throw BadRecord("a tagged value is broken");
}

Shape shape_of(Json value, bool is_tagged) {
    switch (value.kind()) {
        case Kind::Null: return {Type::None};
        case Kind::Boolean: return {Type::Number, value.is_true() ? "1" : "0"};
        case Kind::Number: return {Type::Number, std::string(value.text())};
        case Kind::String: return {Type::Str, value.string()};
        case Kind::Array: return {Type::List, {}, value.items()};
        case Kind::Object: break;
    }
    const std::vector<Json::Member> members = value.members();
    if (!is_tagged) {
        Shape dict{Type::Dict};
        for (const Json::Member& member : members)
            dict.parts.insert(dict.parts.end(), {member.quoted_key, member.value});
        return dict;
    }
    const std::optional<Group> group = members.size() == 1 ? group_of_tag(members[0].quoted_key.text()) : std::nullopt;
    if (!group) throw BadRecord("a value has no tag");
    return shape_of_group(*group, members[0].value.items());
}

bool is_unordered(const Shape& shape) { return shape.type == Type::Dict || shape.type == Type::Set; }
size_t parts_per_entry(const Shape& shape) { return shape.type == Type::Dict ? 2 : 1; }

class Matcher {
public:
    Matcher(const CompareRules& rules, bool is_expected_tagged)
        : rules_(rules), is_expected_tagged_(is_expected_tagged) {}

    bool matches(Json returned, Json expected) const {
        const Shape left = normalised(returned, true);
        const Shape right = normalised(expected, is_expected_tagged_);
        if (left.type != right.type || left.type == Type::Opaque || left.parts.size() != right.parts.size())
            return false;
        if (left.type == Type::Number) return numbers_match(left.text, right.text, rules_);
        if (left.text != right.text) return false;
        const std::vector<Json> left_parts = parts_in_order(left, true);
        const std::vector<Json> right_parts = parts_in_order(right, is_expected_tagged_);
        return std::equal(left_parts.begin(), left_parts.end(), right_parts.begin(),
                          [&](Json one, Json other) { return matches(one, other); });
    }

private:
    // Equal values have equal keys, and numbers that are close sort close.
    using SortKey = std::vector<std::pair<double, std::string>>;
    // Each with the index of its first part.
    using EntryKeys = std::vector<std::pair<SortKey, size_t>>;

    Shape normalised(Json value, bool is_tagged) const {
        Shape shape = shape_of(value, is_tagged);
        if (shape.type == Type::Tuple && !is_expected_tagged_) shape.type = Type::List;
        if (shape.type == Type::Str && rules_.ignores_case) shape.text = fold_case(shape.text);
        return shape;
    }

    std::vector<Json> parts_in_order(const Shape& shape, bool is_tagged) const {
        if (!is_unordered(shape)) return shape.parts;
        std::vector<Json> sorted;
        for (const auto& [key, first] : keys_in_order(shape, is_tagged)) {
            for (size_t part = 0; part < parts_per_entry(shape); ++part) sorted.push_back(shape.parts[first + part]);
        }
        return sorted;
    }

    EntryKeys keys_in_order(const Shape& shape, bool is_tagged) const {
        EntryKeys keys;
        for (size_t first = 0; first < shape.parts.size(); first += parts_per_entry(shape)) {
            keys.emplace_back(key_of(shape.parts[first], is_tagged), first);
        }
        if (is_unordered(shape)) std::sort(keys.begin(), keys.end());
        return keys;
    }

    SortKey key_of(Json value, bool is_tagged) const {
        const Shape shape = normalised(value, is_tagged);
        const double number = std::strtod(shape.text.c_str(), nullptr);
        if (shape.type == Type::Number && !std::isnan(number)) {
            constexpr double kLargestExactInteger = 0x1p53;
            return {{number, std::abs(number) >= kLargestExactInteger ? shape.text : ""}};
        }
        SortKey key = {{static_cast<double>(shape.parts.size()), static_cast<char>(shape.type) + shape.text}};
        for (auto& [inner, first] : keys_in_order(shape, is_tagged)) {
            std::move(inner.begin(), inner.end(), std::back_inserter(key));
        }
        return key;
    }

    const CompareRules& rules_;
    bool is_expected_tagged_;
};

}  // namespace

bool matches_value(Json returned, const ValueText& expected, const CompareRules& rules) {
    if (returned.text().starts_with(opening_of(Group::NoNode)) && expected.json == "null") return true;
    return Matcher(rules, expected.is_tagged).matches(returned, Json::parse(expected.json));
}

std::string compacted(Json plain) {
    std::string json;
    for (const Json item : plain.items()) json.append(",").append(compacted(item));
    for (const Json::Member& member : plain.members()) {
        json.append(",").append(member.quoted_key.text()).append(":").append(compacted(member.value));
    }
    if (json.empty()) return std::string(plain.text());
    json[0] = plain.text().front();
    return json += plain.text().back();
}

std::string untagged(Json returned, bool is_in_key) {
    if (returned.kind() != Kind::Array && returned.kind() != Kind::Object) {
        const bool is_finite = returned.text() != "NaN" && !returned.text().ends_with("Infinity");
        return is_finite ? std::string(returned.text()) : quote(returned.text());
    }
    const Shape shape = shape_of(returned, true);
    if (shape.type == Type::Number) return untagged(Json::parse(shape.text));
    if (shape.type == Type::Bytes) return quote(shape.text);
    if (shape.type == Type::Opaque) return quote("<" + shape.text + ">");
    const bool is_dict = shape.type == Type::Dict;
    std::string json = is_dict ? "{" : "[";
    for (size_t index = 0; index < shape.parts.size(); ++index) {
        const Json part = shape.parts[index];
        const bool is_key = is_dict && index % 2 == 0;
        if (index != 0) json += is_dict && !is_key ? ':' : ',';
        // Quoting a key that has quoted keys in it would double its size at each level.
        if (is_key && is_in_key) throw BadRecord("a dict is part of a key");
        const std::string text = untagged(part, is_in_key || is_key);
        json += is_key && part.kind() != Kind::String ? quote(text) : text;
    }
    return json += is_dict ? '}' : ']';
}

}  // namespace fathom
