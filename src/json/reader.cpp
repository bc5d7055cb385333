// See reader.h. Each step that returns false has recorded the flaw.
#include "json/reader.h"

#include <charconv>

namespace fathom {

using Kind = JsonToken::Kind;

inline bool JsonReader::fail(const char* expected) {
    expected_ = expected;
    due_ = Due::Nothing;
    return false;
}

inline void JsonReader::skip_blanks() {
    while (peek() == ' ' || peek() == '\t' || peek() == '\r' || peek() == '\n') ++position_;
}

inline bool JsonReader::skip(char character) {
    if (peek() != character) return false;
    ++position_;
    return true;
}

inline bool JsonReader::require(char character, const char* expected) { return skip(character) || fail(expected); }

inline bool JsonReader::skip_word(std::string_view word) {
    if (peek() != word[0] || !rest().starts_with(word)) return false;
    position_ += word.size();
    return true;
}

inline bool JsonReader::skip_digits(const char* expected) {
    size_t end = position_;
    while (end < text_.size() && text_[end] >= '0' && text_[end] <= '9') ++end;
    if (end == position_) return fail(expected);
    position_ = end;
    return true;
}

inline bool JsonReader::skip_number() {
    if (skip_word("NaN") || skip_word("Infinity") || skip_word("-Infinity")) return true;
    skip('-');
    if (!skip('0') && !skip_digits("a value")) return false;
    if (skip('.') && !skip_digits("a digit")) return false;
    if (!skip('e') && !skip('E')) return true;
    if (!skip('+')) skip('-');
    return skip_digits("a digit");
}

bool JsonReader::skip_escape() {
    if (skip('u')) return read_json_code_unit(rest()) >= 0 || fail("an escape");
    if (kJsonEscapeLetters.find(peek()) == std::string_view::npos) return fail("an escape");
    ++position_;
    return true;
}

bool JsonReader::skip_string() {
    ++position_;
    if (strings_ == Strings::Raw) {
        position_ = std::min(text_.find('"', position_), text_.size());
        return require('"', "a closing quote");
    }
    const auto is_special = [](char byte) { return static_cast<uint8_t>(byte) < ' ' || byte == '"' || byte == '\\'; };
    do {
        position_ = static_cast<size_t>(std::ranges::find_if(rest(), is_special) - text_.begin());
        if (!skip('\\')) return require('"', "a closing quote");
    } while (skip_escape());
    return false;
}

inline JsonToken JsonReader::end_value(Kind kind, size_t start) {
    due_ = depth_ == 0 ? Due::Nothing : Due::Comma;
    return {kind, {text_.data() + start, position_ - start}};
}

JsonToken JsonReader::begin(bool has_keys) {
    has_keys_[depth_++] = has_keys;
    due_ = Due::FirstPart;
    return {has_keys ? Kind::BeginObject : Kind::BeginArray, text_.substr(position_++, 1)};
}

inline JsonToken JsonReader::read_value() {
    const size_t start = position_;
    if (depth_ > deepest_) {
        fail("less nesting");
        return {};
    }
    if (peek() == '[' || peek() == '{') return begin(peek() == '{');
    if (peek() == '"') return skip_string() ? end_value(Kind::String, start) : JsonToken{};
    if (skip_word("null")) return end_value(Kind::Null, start);
    if (skip_word("true") || skip_word("false")) return end_value(Kind::Boolean, start);
    return skip_number() ? end_value(Kind::Number, start) : JsonToken{};
}

JsonToken JsonReader::read_key() {
    const size_t start = position_;
    if (!(peek() == '"' ? skip_string() : fail("a key in double quotes"))) return {};
    const JsonToken key{Kind::Key, text_.substr(start, position_ - start)};
    due_ = Due::Value;
    skip_blanks();
    return require(':', "':'") ? key : JsonToken{};
}

JsonToken JsonReader::next() {
    if (due_ == Due::Nothing) return {};
    skip_blanks();
    if (due_ != Due::Value) {
        const bool has_keys = has_keys_[depth_ - 1];
        if (skip(has_keys ? '}' : ']')) {
            --depth_;
            return end_value(Kind::End, position_ - 1);
        }
        if (due_ == Due::Comma && !require(',', has_keys ? "',' or '}'" : "',' or ']'")) return {};
        skip_blanks();
        if (has_keys) return read_key();
    }
    return read_value();
}

std::string_view JsonReader::next_whole() {
    const size_t depth = depth_;
    const JsonToken first = next();
    if (depth_ <= depth) return first.kind == Kind::End ? std::string_view() : first.text;
    while (depth_ > depth) {
        if (next().kind == Kind::Broken) return {};
    }
    return {first.text.data(), text_.data() + position_};
}

int32_t read_json_code_unit(std::string_view text) {
    uint16_t value = 0;
    if (text.size() < 4 || std::from_chars(text.data(), text.data() + 4, value, 16).ptr != text.data() + 4) return -1;
    return value;
}

}  // namespace fathom
