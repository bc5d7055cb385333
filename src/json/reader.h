// The one reader of JSON outside the `json` module. It takes what Python writes: lone surrogates, integers of any
// length, NaN and Infinity. It checks the grammar, converts nothing, and neither allocates, throws nor recurses, so it
// is safe on any bytes and inside a run.
#pragma once

#include <algorithm>
#include <bitset>
#include <cstdint>
#include <string_view>

namespace fathom {

// What may follow a backslash, apart from `u`, and what each stands for.
inline constexpr std::string_view kJsonEscapeLetters = "\"\\/bfnrt";
inline constexpr std::string_view kJsonEscapedCharacters = "\"\\/\b\f\n\r\t";

struct JsonToken {
    enum class Kind : uint8_t { Broken, Null, Boolean, Number, String, Key, BeginArray, BeginObject, End };

    Kind kind = Kind::Broken;
    std::string_view text = {};  // as it is written, so a String or a Key has its quotes
};

class JsonReader {
public:
    // A Raw string ends at the next quote, and any other byte in it stands for itself.
    enum class Strings : uint8_t { Escaped, Raw };
    static constexpr size_t kDeepestNesting = 500;

    explicit JsonReader(std::string_view text = {}, Strings strings = Strings::Escaped,
                        size_t deepest = kDeepestNesting)
        : text_(text), deepest_(std::min(deepest, kDeepestNesting)), strings_(strings) {}

    // Past the end of the first value, or after a flaw, every token is Broken.
    JsonToken next();
    // The text of the next key or whole value. It is empty at the end of a container, and after a flaw.
    std::string_view next_whole();

    // How many containers are open.
    size_t depth() const { return depth_; }
    size_t position() const { return position_; }
    std::string_view rest() const { return text_.substr(position_); }
    // Null, or what should have been at position(), such as "a digit".
    const char* expected() const { return expected_; }

private:
    enum class Due : uint8_t { Value, FirstPart, Comma, Nothing };

    JsonToken read_key();
    JsonToken read_value();
    JsonToken begin(bool has_keys);
    JsonToken end_value(JsonToken::Kind kind, size_t start);
    bool skip_string();
    bool skip_escape();
    bool skip_number();
    bool skip_digits(const char* expected);
    bool skip_word(std::string_view word);
    bool skip(char character);
    bool require(char character, const char* expected);
    void skip_blanks();
    bool fail(const char* expected);
    char peek() const { return position_ < text_.size() ? text_[position_] : '\0'; }

    std::string_view text_;
    size_t position_ = 0;
    size_t depth_ = 0;
    size_t deepest_;
    const char* expected_ = nullptr;
    Strings strings_;
    Due due_ = Due::Value;
    std::bitset<kDeepestNesting + 1> has_keys_;  // of each open container
};

// Of the four digits that follow `\u`, at the start of the text; negative if they are not there.
int32_t read_json_code_unit(std::string_view text);

}  // namespace fathom
