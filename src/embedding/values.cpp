// See values.h. The frames here are kept small: a value may be 100 deep, and the caller's stack only 64 KiB.
#include "embedding/values.h"

#include <algorithm>
#include <charconv>
#include <span>

#include "base/limits.h"

namespace fathom::v1 {
namespace {

// In the order of Compound::Kind.
constexpr std::string_view kCompoundNames[] = {"date",    "time",     "datetime", "timedelta",
                                               "Decimal", "Fraction", "complex",  "UUID"};

class Sender {
public:
    Sender(WireWriter& writer, size_t limit) : writer_(writer), heaviest_(saturating_add(writer.weight(), limit)) {}

    void write(const Value& value) {
        std::visit(*this, value.variant());
        if (writer_.weight() > heaviest_) throw Error("a value that is larger than the value limit cannot be sent");
    }

    void operator()(None /*none*/) { writer_.none(); }
    void operator()(bool truth) { writer_.boolean(truth); }
    void operator()(int64_t number) { writer_.integer(number); }
    void operator()(double number) { writer_.real(number); }
    void operator()(const std::string& text) { writer_.text(text); }
    void operator()(const Bytes& bytes) { writer_.bytes(bytes.contents); }
    void operator()(const BigInteger& number) { write_texts(Group::BigInteger, {number.hexadecimal}); }
    void operator()(const Repr& repr) { write_texts(Group::Repr, {repr.type_name, repr.text}); }
    void operator()(const List& list) { write_items(Group::List, list); }
    void operator()(const Tuple& tuple) { write_items(Group::Tuple, tuple.items); }
    void operator()(const Set& set) { write_items(set.is_frozen ? Group::FrozenSet : Group::Set, set.items); }
    void operator()(const Dict& dict) { write_items(Group::Dict, dict); }
    void operator()(const Record& record) {
        write_items(Group::Object, record.fields, {record.is_tuple ? "named_tuple" : "record", record.type_name});
    }
    void operator()(const Compound& compound) {
        write_items(Group::Object, compound.parts, {kCompoundNames[static_cast<size_t>(compound.kind)]});
    }

private:
    void write(const Dict::value_type& entry) {
        write(entry.first);
        write(entry.second);
    }

    void write_texts(Group group, std::initializer_list<std::string_view> texts) {
        writer_.begin(group);
        for (const std::string_view text : texts) writer_.text(text);
        writer_.end(group);
    }

    void write_items(Group group, const auto& items, std::initializer_list<std::string_view> first = {}) {
        if (depth_++ == kDeepestPlainValue) throw Error("a value that is nested more than 100 deep cannot be sent");
        writer_.begin(group);
        for (const std::string_view text : first) writer_.text(text);
        for (const auto& item : items) write(item);
        writer_.end(group);
        --depth_;
    }

    WireWriter& writer_;
    size_t heaviest_;
    size_t depth_ = 0;
};

constexpr Broken kBrokenMessage{"sent a broken message"};

Dict pair_up(std::span<Value> items) {
    if (items.size() % 2 != 0) throw Broken(kBrokenMessage);
    Dict dict;
    dict.reserve(items.size() / 2);
    for (size_t index = 0; index < items.size(); index += 2) {
        dict.emplace_back(std::move(items[index]), std::move(items[index + 1]));
    }
    return dict;
}

Value finish_object(List items) {
    if (items.size() < 2 || !items[0].is<std::string>()) throw Broken(kBrokenMessage);
    const std::string kind = items[0].as<std::string>();
    if ((kind == "record" || kind == "named_tuple") && items[1].is<std::string>())
        return Record{items[1].as<std::string>(), pair_up(std::span(items).subspan(2)), kind != "record"};
    const auto* const found = std::ranges::find(kCompoundNames, kind);
    if (found == std::end(kCompoundNames)) throw Broken(kBrokenMessage);
    items.erase(items.begin());
    return Compound{static_cast<Compound::Kind>(found - kCompoundNames), std::move(items)};
}

Value finish_group(Group group, List items) {
    const auto has_texts = [&](size_t count) {
        return items.size() == count && std::ranges::all_of(items, &Value::is<std::string>);
    };
    if (group == Group::List) return items;
    if (group == Group::Tuple) return Tuple{std::move(items)};
    if (group == Group::Set || group == Group::FrozenSet) return Set{std::move(items), group == Group::FrozenSet};
    if (group == Group::BigInteger && has_texts(1)) return BigInteger{items[0].as<std::string>()};
    if (group == Group::Repr && has_texts(2)) return Repr{items[0].as<std::string>(), items[1].as<std::string>()};
    if (group == Group::Object) return finish_object(std::move(items));
    if (group != Group::Dict) throw Broken(kBrokenMessage);
    return pair_up(items);
}

Value read_scalar(const WireToken& token) {
    switch (token.kind) {
        case WireToken::Kind::None: return None{};
        case WireToken::Kind::Boolean: return token.integer != 0;
        case WireToken::Kind::Integer: return token.integer;
        case WireToken::Kind::Float: return token.real;
        case WireToken::Kind::Text: return token.text;
        case WireToken::Kind::Bytes: return Bytes{std::string(token.text)};
        default: throw Broken(kBrokenMessage);
    }
}

bool same(None /*left*/, None /*right*/) { return true; }
bool same(const BigInteger& left, const BigInteger& right) { return left.hexadecimal == right.hexadecimal; }
bool same(const Bytes& left, const Bytes& right) { return left.contents == right.contents; }
bool same(const Repr& left, const Repr& right) { return left.type_name == right.type_name && left.text == right.text; }
bool same(const Tuple& left, const Tuple& right) { return left.items == right.items; }
bool same(const Set& left, const Set& right) { return left.is_frozen == right.is_frozen && left.items == right.items; }
bool same(const Compound& left, const Compound& right) { return left.kind == right.kind && left.parts == right.parts; }
bool same(const Record& left, const Record& right) {
    return left.type_name == right.type_name && left.is_tuple == right.is_tuple && left.fields == right.fields;
}
bool same(const auto& left, const auto& right) { return left == right; }

}  // namespace

void write_value(WireWriter& writer, const Value& value, size_t limit) { Sender(writer, limit).write(value); }

List read_message(std::string_view message) {
    WireReader reader(message);
    std::vector<std::pair<Group, List>> open;
    for (;;) {
        const WireToken token = reader.next();
        if (token.kind == WireToken::Kind::Begin) {
            open.emplace_back(token.group, List());
        } else if (open.empty()) {
            throw Broken(kBrokenMessage);
        } else if (token.kind != WireToken::Kind::End) {
            open.back().second.push_back(read_scalar(token));
        } else {
            auto [group, items] = std::move(open.back());
            open.pop_back();
            if (open.empty()) return items;
            open.back().second.push_back(finish_group(group, std::move(items)));
        }
    }
}

Value::Variant Value::from_unsigned(uint64_t number) {
    if (number <= INT64_MAX) return static_cast<int64_t>(number);
    char digits[16];
    return BigInteger{std::string(digits, std::to_chars(digits, std::end(digits), number, 16).ptr)};
}

bool operator==(const Value& left, const Value& right) {
    const auto equals_right = [&]<class T>(const T& contents) {
        return right.is<T>() && same(contents, right.as<T>());
    };
    return std::visit(equals_right, left.variant());
}

const Value* find(const Dict& dict, std::string_view key) {
    for (const auto& [each, value] : dict) {
        if (each.is<std::string>() && each.as<std::string>() == key) return &value;
    }
    return nullptr;
}

}  // namespace fathom::v1
