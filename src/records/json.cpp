// See json.h.
#include "records/json.h"

#include <unistr.h>

#include <charconv>

#include "machine/errors.h"

namespace fathom {
namespace {

constexpr std::string_view kEscapeLetters = "\"\\/bfnrt";
constexpr std::string_view kEscapedCharacters = "\"\\/\b\f\n\r\t";
constexpr std::string_view kWords[] = {"null", "true", "false", "NaN", "Infinity", "-Infinity"};

const uint8_t* bytes_of(std::string_view text) { return reinterpret_cast<const uint8_t*>(text.data()); }

// Of the four digits at the start of the text; negative if they are not there.
int32_t read_hexadecimal(std::string_view text) {
    uint16_t value = 0;
    if (text.size() < 4 || std::from_chars(text.data(), text.data() + 4, value, 16).ptr != text.data() + 4) return -1;
    return value;
}

class Scanner {
public:
    explicit Scanner(std::string_view text, size_t deepest = Json::kDeepestNesting) : text_(text), deepest_(deepest) {}

    std::string_view take_value(size_t depth = 0) {
        skip_blanks();
        const size_t start = position_;
        if (depth > deepest_) fail("less nesting");
        if (peek() == '"') {
            skip_string();
        } else if (peek() == '[' || peek() == '{') {
            take_parts(depth, [](std::string_view, std::string_view) {});
        } else {
            skip_scalar();
        }
        return text_.substr(start, position_ - start);
    }

    // Of an array, whose keys are empty, or of an object.
    template <class Visit>
    void take_parts(size_t depth, Visit visit) {
        const bool has_keys = text_[position_++] == '{';
        const char closer = has_keys ? '}' : ']';
        if (accept(closer)) return;
        do {
            std::string_view key;
            if (has_keys) {
                skip_blanks();
                if (peek() != '"') fail("a key in double quotes");
                key = take_value(depth);
                if (!accept(':')) fail("':'");
            }
            visit(key, take_value(depth + 1));
        } while (accept(','));
        if (!accept(closer)) fail(has_keys ? "',' or '}'" : "',' or ']'");
    }

    void expect_end() {
        const size_t end = position_;
        skip_blanks();
        if (position_ == text_.size()) return;
        if (text_.substr(end, position_ - end).find('\r') == std::string_view::npos) fail("the end of the line");
        throw BadRecord("a lone carriage return follows the JSON at byte " + std::to_string(end + 1) +
                        "; lines must end with LF or CRLF");
    }

private:
    char peek() const { return position_ < text_.size() ? text_[position_] : '\0'; }

    void skip_blanks() {
        while (peek() == ' ' || peek() == '\t' || peek() == '\r' || peek() == '\n') ++position_;
    }

    bool take_one_of(std::string_view characters) {
        if (characters.find(peek()) == std::string_view::npos) return false;
        ++position_;
        return true;
    }

    bool accept(char character) {
        skip_blanks();
        return take_one_of({&character, 1});
    }

    void skip_string() {
        for (++position_; peek() != '"';) {
            if (static_cast<uint8_t>(peek()) < ' ') fail("a closing quote");
            if (text_[position_++] != '\\' || take_one_of(kEscapeLetters)) continue;
            if (!take_one_of("u") || read_hexadecimal(text_.substr(position_)) < 0) fail("an escape");
        }
        ++position_;
    }

    void skip_digits(const char* expected) {
        const size_t start = position_;
        while (peek() >= '0' && peek() <= '9') ++position_;
        if (position_ == start) fail(expected);
    }

    void skip_scalar() {
        for (const std::string_view word : kWords) {
            if (peek() != word[0] || !text_.substr(position_).starts_with(word)) continue;
            position_ += word.size();
            return;
        }
        take_one_of("-");
        if (!take_one_of("0")) skip_digits("a value");
        if (take_one_of(".")) skip_digits("a digit");
        if (!take_one_of("eE")) return;
        take_one_of("+-");
        skip_digits("a digit");
    }

    [[noreturn]] void fail(const char* expected) const {
        throw BadRecord(std::string("not JSON: expected ") + expected + " at byte " + std::to_string(position_ + 1));
    }

    std::string_view text_;
    size_t deepest_;
    size_t position_ = 0;
};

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
        const char character = kEscapedCharacters[kEscapeLetters.find(rest[1])];
        rest.remove_prefix(2);
        return character;
    }
    const int32_t first = read_hexadecimal(rest.substr(2));
    rest.remove_prefix(kLongEscape);
    const int32_t second = rest.starts_with("\\u") ? read_hexadecimal(rest.substr(2)) : 0;
    if ((first & 0xFC00) != 0xD800 || (second & 0xFC00) != 0xDC00) return first;
    rest.remove_prefix(kLongEscape);
    return 0x10000 + ((first & 0x3FF) << 10 | (second & 0x3FF));
}

void append_escape(std::string& json, uint8_t byte) {
    constexpr std::string_view kDigits = "0123456789abcdef";
    const size_t found = kEscapedCharacters.find(static_cast<char>(byte));
    if (found != std::string_view::npos) {
        json += {'\\', kEscapeLetters[found]};
    } else {
        json += {'\\', 'u', '0', '0', kDigits[byte >> 4], kDigits[byte & 0xF]};
    }
}

}  // namespace

Json Json::parse(std::string_view text, size_t deepest) {
    if (const uint8_t* bad = u8_check(bytes_of(text), text.size())) {
        throw BadRecord("not UTF-8 at byte " + std::to_string(bad - bytes_of(text) + 1));
    }
    Scanner scanner(text, deepest);
    const Json value(scanner.take_value());
    scanner.expect_end();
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
    Scanner(text_).take_parts(0, [&](std::string_view, std::string_view item) { found.push_back(Json(item)); });
    return found;
}

std::vector<Json::Member> Json::members() const {
    std::vector<Member> found;
    if (kind() != Kind::Object) return found;
    Scanner(text_).take_parts(0, [&](std::string_view key, std::string_view value) {
        found.push_back({Json(key).string(), Json(value), Json(key)});
    });
    return found;
}

bool is_utf8(std::string_view bytes) { return u8_check(bytes_of(bytes), bytes.size()) == nullptr; }

std::string quote(std::string_view bytes) {
    std::string json = "\"";
    json.reserve(bytes.size() + 2);
    while (!bytes.empty()) {
        const auto first = static_cast<uint8_t>(bytes[0]);
        ucs4_t character = first;
        const int size = first < 0x80 ? 1 : u8_mbtouc(&character, bytes_of(bytes), bytes.size());
        if (first < ' ' || first == '"' || first == '\\') {
            append_escape(json, first);
        } else if (first < 0x80) {
            json += bytes[0];
        } else if (character == 0xFFFD) {
            json += "\\ufffd";
        } else if (character == 0x85 || character == 0x2028 || character == 0x2029) {
            // Python's splitlines() would break the line at these.
            json += character == 0x85 ? "\\u0085" : character == 0x2028 ? "\\u2028" : "\\u2029";
        } else {
            json += bytes.substr(0, static_cast<size_t>(size));
        }
        bytes.remove_prefix(static_cast<size_t>(size));
    }
    return json += '"';
}

void JsonObject::add_json(std::string_view key, std::string_view json) {
    if (text_.size() > 1) text_ += ',';
    text_.append(quote(key)).append(":").append(json);
}

void JsonObject::add_members_of(std::string_view object) {
    if (text_.size() > 1) text_ += ',';
    text_ += object.substr(1, object.size() - 2);
}

}  // namespace fathom
