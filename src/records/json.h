// JSON as Python writes it: with lone surrogates, integers of any length, NaN and Infinity. The usual libraries refuse
// or round these, and a verdict may hang on them.
//
// A Json is a view of text that has been checked. There is no tree, so a part can be passed on exactly as it was given.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace fathom {

class Json {
public:
    enum class Kind : uint8_t { Null, Boolean, Number, String, Array, Object };
    struct Member;
    static constexpr size_t kDeepestNesting = 500;

    Json() = default;  // null
    // Throws BadRecord. The text must outlive the result.
    static Json parse(std::string_view text, size_t deepest = kDeepestNesting);

    Kind kind() const;
    bool is_null() const { return kind() == Kind::Null; }
    bool is_true() const { return text_ == "true"; }
    std::string_view text() const { return text_; }
    // "a number", "a list" and so on.
    static const char* describe(Kind kind);
    const char* describe_kind() const { return describe(kind()); }

    // Each of these is empty for another kind.
    // As UTF-8, in which U+DC80 to U+DCFF stand for single bytes, as they do on Python's standard streams.
    std::string string() const;
    std::vector<Json> items() const;
    std::vector<Member> members() const;

private:
    explicit Json(std::string_view text) : text_(text) {}

    std::string_view text_ = "null";
};

struct Json::Member {
    std::string key;
    Json value;
    Json quoted_key;
};

bool is_utf8(std::string_view bytes);
// A JSON string. Bytes that are not UTF-8 become U+FFFD.
std::string quote(std::string_view bytes);

// Builds an object on one line.
class JsonObject {
public:
    void add_json(std::string_view key, std::string_view json);
    void add_string(std::string_view key, std::string_view bytes) { add_json(key, quote(bytes)); }
    void add_flag(std::string_view key, bool flag) { add_json(key, flag ? "true" : "false"); }
    void add_members_of(std::string_view object);
    std::string finish() { return std::move(text_ += '}'); }

private:
    std::string text_ = "{";
};

}  // namespace fathom
