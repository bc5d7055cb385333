// The keys of one JSON object, read with their types checked. A key that is null counts as absent.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "records/json.h"

namespace fathom {

// All of it throws BadRecord.
class Fields {
public:
    // `place` names the object in messages, as "tests[2]". It is empty for a whole line.
    explicit Fields(Json object, std::string place = "");

    Json any(std::string_view key);
    // Whether it is there at all, even as null.
    bool has(std::string_view key) const;
    Json of_kind(std::string_view key, Json::Kind kind);
    std::optional<std::string> string(std::string_view key);
    std::string required_string(std::string_view key);
    std::vector<std::string> strings(std::string_view key);
    bool flag(std::string_view key) { return of_kind(key, Json::Kind::Boolean).is_true(); }

    // The keys that nothing has asked for.
    std::vector<std::string> unread_keys() const;
    void refuse_unread_keys(const char* known) const;
    [[noreturn]] void refuse(std::string_view key, const std::string& complaint) const;

private:
    std::string name_of(std::string_view key) const;

    std::string place_;
    std::vector<Json::Member> members_;
    std::vector<bool> is_read_;
};

}  // namespace fathom
