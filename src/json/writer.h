// Writing JSON that any reader accepts.
#pragma once

#include <concepts>
#include <string>
#include <string_view>

namespace fathom {

// A JSON string. Bytes that are not UTF-8 become U+FFFD. That is escaped, as are the characters at which Python's
// splitlines() would break the line.
std::string quote(std::string_view bytes);

// Builds an object on one line.
class JsonObject {
public:
    void add_json(std::string_view key, std::string_view json);
    void add_string(std::string_view key, std::string_view bytes) { add_json(key, quote(bytes)); }
    void add_flag(std::string_view key, bool flag) { add_json(key, flag ? "true" : "false"); }
    void add_integer(std::string_view key, std::integral auto number) { add_json(key, std::to_string(number)); }
    // The number must be finite. It is written so that it reads back as a float.
    void add_real(std::string_view key, double number);
    void add_members_of(std::string_view object);
    std::string finish() { return std::move(text_ += '}'); }

private:
    std::string text_ = "{";
};

// `describe` gives the JSON of an item.
std::string json_array(const auto& items, auto describe) {
    std::string json = "[";
    for (const auto& item : items) json.append(json.size() > 1 ? "," : "").append(describe(item));
    return json += ']';
}

// Valid JSON with each item and member on a line of its own, and two spaces to a level.
std::string indented(std::string_view json);

}  // namespace fathom
