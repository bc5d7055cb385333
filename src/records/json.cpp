// See json.h.
#include "records/json.h"

#include <unistr.h>

#include "machine/errors.h"

namespace fathom {
namespace {

const uint8_t* bytes_of(std::string_view text) { return reinterpret_cast<const uint8_t*>(text.data()); }

[[noreturn]] void refuse(const char* expected, size_t position) {
    throw BadRecord(std::string("not JSON: expected ") + expected + " at byte " + std::to_string(position + 1));
}

void expect_end(const JsonReader& reader) {
    const size_t blank_count = reader.rest().find_first_not_of(" \t\r\n");
    if (blank_count == std::string_view::npos) return;
    if (reader.rest().find('\r') > blank_count) refuse("the end of the line", reader.position() + blank_count);
    throw BadRecord("a lone carriage return follows the JSON at byte " + std::to_string(reader.position() + 1) +
                    "; lines must end with LF or CRLF");
}

void append_character(std::string& bytes, int32_t character) {
    if (character >= 0xDC80 && character <= 0xDCFF) {
        bytes += static_cast<char>(character & 0xFF);
    } else if (character >= 0xD800 && character <= 0xDFFF) {
        for (const int byte : {0xED, 0x80 | (character >> 6 & 0x3F), 0x80 | (character & 0x3F)}) {
            bytes += static_cast<char>(byte);
        }
    } else {
        uint8_t encoded[4];
        const int size = u8_uctomb(encoded, static_cast<ucs4_t>(character), sizeof(encoded));
        bytes.append(reinterpret_cast<const char*>(encoded), static_cast<size_t>(size));
    }
}

// `rest` starts with a backslash.
int32_t take_escape(std::string_view& rest) {
    constexpr size_t kLongEscape = 6;
    if (rest[1] != 'u') {
        const char character = kJsonEscapedCharacters[kJsonEscapeLetters.find(rest[1])];
        rest.remove_prefix(2);
        return character;
    }
    const int32_t first = read_json_code_unit(rest.substr(2));
    rest.remove_prefix(kLongEscape);
    const int32_t second = rest.starts_with("\\u") ? read_json_code_unit(rest.substr(2)) : 0;
    if ((first & 0xFC00) != 0xD800 || (second & 0xFC00) != 0xDC00) return first;
    rest.remove_prefix(kLongEscape);
    return 0x10000 + ((first & 0x3FF) << 10 | (second & 0x3FF));
}

}  // namespace

Json Json::parse(std::string_view text, size_t deepest) {
    if (const uint8_t* bad = u8_check(bytes_of(text), text.size())) {
        throw BadRecord("not UTF-8 at byte " + std::to_string(bad - bytes_of(text) + 1));
    }
    JsonReader reader(text, JsonReader::Strings::Escaped, deepest);
    const Json value(reader.next_whole());
    if (reader.expected() != nullptr) refuse(reader.expected(), reader.position());
    expect_end(reader);
    return value;
}

Json::Kind Json::kind() const {
    switch (text_[0]) {
        case 'n': return Kind::Null;
        case 't':
        case 'f': return Kind::Boolean;
        case '"': return Kind::String;
        case '[': return Kind::Array;
        case '{': return Kind::Object;
        default: return Kind::Number;
    }
}

const char* Json::describe(Kind kind) {
    constexpr const char* kNames[] = {"null", "a boolean", "a number", "a string", "a list", "an object"};
    return kNames[static_cast<size_t>(kind)];
}

std::string Json::string() const {
    std::string bytes;
    if (kind() != Kind::String) return bytes;
    bytes.reserve(text_.size());
    for (std::string_view rest = text_.substr(1, text_.size() - 2); !rest.empty();) {
        const std::string_view plain = rest.substr(0, rest.find('\\'));
        bytes += plain;
        rest.remove_prefix(plain.size());
        if (!rest.empty()) append_character(bytes, take_escape(rest));
    }
    return bytes;
}

std::vector<Json> Json::items() const {
    std::vector<Json> found;
    if (kind() != Kind::Array) return found;
    JsonReader reader(text_);
    reader.next();
    for (std::string_view item; !(item = reader.next_whole()).empty();) found.push_back(Json(item));
    return found;
}

std::vector<Json::Member> Json::members() const {
    std::vector<Member> found;
    if (kind() != Kind::Object) return found;
    JsonReader reader(text_);
    reader.next();
    for (std::string_view key; !(key = reader.next_whole()).empty();) {
        found.push_back({Json(key).string(), Json(reader.next_whole()), Json(key)});
    }
    return found;
}

bool is_utf8(std::string_view bytes) { return u8_check(bytes_of(bytes), bytes.size()) == nullptr; }

}  // namespace fathom
