// A view of JSON that json/reader.h has checked. There is no tree, so a part can be passed on exactly as it was given.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "json/reader.h"
#include "json/writer.h"

namespace fathom {

class Json {
public:
    enum class Kind : uint8_t { Null, Boolean, Number, String, Array, Object };
    struct Member;
    static constexpr size_t kDeepestNesting = JsonReader::kDeepestNesting;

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

}  // namespace fathom
