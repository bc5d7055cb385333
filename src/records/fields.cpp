// See fields.h.
#include "records/fields.h"

#include <algorithm>

#include "machine/errors.h"

namespace fathom {

Fields::Fields(Json object, std::string place)
    : place_(std::move(place)), members_(object.members()), is_read_(members_.size()) {
    if (object.kind() == Json::Kind::Object) return;
    throw BadRecord((place_.empty() ? "the line" : "'" + place_ + "'") + " must be an object, not " +
                    object.describe_kind());
}

Json Fields::any(std::string_view key) {
    Json last;  // as in Python, where a key is repeated
    for (size_t index = 0; index < members_.size(); ++index) {
        if (members_[index].key != key) continue;
        is_read_[index] = true;
        last = members_[index].value;
    }
    return last;
}

bool Fields::has(std::string_view key) const {
    return std::any_of(members_.begin(), members_.end(), [&](const Json::Member& member) { return member.key == key; });
}

Json Fields::of_kind(std::string_view key, Json::Kind kind) {
    const Json value = any(key);
    if (value.is_null() || value.kind() == kind) return value;
    refuse(key, std::string("must be ") + Json::describe(kind) + ", not " + value.describe_kind());
}

std::optional<std::string> Fields::string(std::string_view key) {
    const Json value = of_kind(key, Json::Kind::String);
    return value.is_null() ? std::nullopt : std::optional(value.string());
}

std::string Fields::required_string(std::string_view key) {
    std::optional<std::string> text = string(key);
    if (!text) refuse(key, "is missing");
    return std::move(*text);
}

std::vector<std::string> Fields::strings(std::string_view key) {
    std::vector<std::string> texts;
    for (const Json item : of_kind(key, Json::Kind::Array).items()) {
        if (item.kind() != Json::Kind::String)
            refuse(key, std::string("must hold strings, not ") + item.describe_kind());
        texts.push_back(item.string());
    }
    return texts;
}

std::vector<std::string> Fields::unread_keys() const {
    std::vector<std::string> keys;
    for (size_t index = 0; index < members_.size(); ++index) {
        if (!is_read_[index]) keys.push_back(members_[index].key);
    }
    return keys;
}

void Fields::refuse_unread_keys(const char* known) const {
    for (const std::string& key : unread_keys()) refuse(key, std::string("is unknown; there are ") + known);
}

void Fields::refuse(std::string_view key, const std::string& complaint) const {
    throw BadRecord("'" + name_of(key) + "' " + complaint);
}

std::string Fields::name_of(std::string_view key) const {
    constexpr size_t kLongestShown = 200;
    return (place_.empty() ? "" : place_ + ".") + std::string(key.substr(0, kLongestShown));
}

}  // namespace fathom
