// See writer.h.
#include "json/writer.h"

#include <unistr.h>

#include <charconv>
#include <cmath>

#include "base/digits.h"
#include "json/reader.h"

namespace fathom {
namespace {

void append_escape(std::string& json, uint16_t unit) {
    const size_t found = unit < 0x80 ? kJsonEscapedCharacters.find(static_cast<char>(unit)) : std::string_view::npos;
    if (found != std::string_view::npos) {
        json += {'\\', kJsonEscapeLetters[found]};
    } else {
        char digits[4];
        json.append("\\u").append(digits, write_hex_number(digits, unit, sizeof digits));
    }
}

// Appends the character beyond ASCII, or the flaw, with which the bytes start. Returns how many it has taken.
size_t append_wide(std::string& json, std::string_view bytes) {
    ucs4_t character = 0;
    const auto size =
        static_cast<size_t>(u8_mbtouc(&character, reinterpret_cast<const uint8_t*>(bytes.data()), bytes.size()));
    if (character == 0xFFFD || character == 0x85 || character == 0x2028 || character == 0x2029) {
        append_escape(json, static_cast<uint16_t>(character));
    } else {
        json += bytes.substr(0, size);
    }
    return size;
}

}  // namespace

std::string quote(std::string_view bytes) {
    std::string json = "\"";
    json.reserve(bytes.size() + 2);
    while (!bytes.empty()) {
        const auto first = static_cast<uint8_t>(bytes[0]);
        size_t size = 1;
        if (first < ' ' || first == '"' || first == '\\') {
            append_escape(json, first);
        } else if (first < 0x80) {
            json += bytes[0];
        } else {
            size = append_wide(json, bytes);
        }
        bytes.remove_prefix(size);
    }
    return json += '"';
}

void JsonObject::add_json(std::string_view key, std::string_view json) {
    if (text_.size() > 1) text_ += ',';
    text_.append(quote(key)).append(":").append(json);
}

void JsonObject::add_real(std::string_view key, double number) {
    const bool is_fixed = number == 0 || (std::abs(number) >= 1e-4 && std::abs(number) < 1e15);
    const auto format = is_fixed ? std::chars_format::fixed : std::chars_format::scientific;
    char digits[32];
    add_json(key, {digits, std::to_chars(digits, std::end(digits), number, format).ptr});
    if (is_fixed && number == std::trunc(number)) text_ += ".0";
}

void JsonObject::add_members_of(std::string_view object) {
    if (text_.size() > 1) text_ += ',';
    text_ += object.substr(1, object.size() - 2);
}

std::string indented(std::string_view json) {
    using Kind = JsonToken::Kind;
    std::string lines;
    JsonReader reader(json);
    for (Kind previous = Kind::Key;;) {
        const size_t depth = reader.depth();
        const JsonToken token = reader.next();
        if (token.kind == Kind::Broken) return lines;
        const bool is_first = previous == Kind::BeginArray || previous == Kind::BeginObject;
        if (token.kind == Kind::End) {
            if (!is_first) lines.append("\n").append(2 * reader.depth(), ' ');
        } else if (previous != Kind::Key) {
            lines.append(is_first ? "\n" : ",\n").append(2 * depth, ' ');
        }
        lines.append(token.text).append(token.kind == Kind::Key ? ": " : "");
        previous = token.kind;
    }
}

}  // namespace fathom
