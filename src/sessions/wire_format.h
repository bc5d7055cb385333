// The messages between a session and its caller, which hold values in the form of json/tagged_form.h.
// python/fathom/_wire.py is the other half.
//
// A message is attachments, a text, and the size of the text in four bytes. The text has no escapes: a string with a
// quote or a backslash is attached, as a long one is. Strings are UTF-8, in which surrogates are encoded like other
// characters.
#pragma once

#include <bitset>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "json/reader.h"
#include "json/tagged_form.h"

namespace fathom {

// A Dict whose keys all satisfy this may be written as a Record.
bool is_record_key(std::string_view text);
// CRC-32, going on from `start`.
uint32_t checksum_of(std::string_view bytes, uint32_t start = 0);

class WireWriter {
public:
    struct Mark {
        size_t text_size;
        size_t attachments_size;
        size_t group_count;
    };

    void clear();
    // Clears it, and begins a list with this text.
    void begin_message(std::string_view kind);
    void none() { text_ += "null,"; }
    void boolean(bool truth) { text_ += truth ? "true," : "false,"; }
    void integer(int64_t number);
    void real(double number);
    void text(std::string_view utf8);
    // As in a batch, bytes that are not UTF-8 become U+FFFD.
    void lossy_text(std::string_view bytes);
    // Null if it is kUnlimited.
    void quantity(uint64_t number);
    void bytes(std::string_view contents);
    // A list of `count` int64_t or double, for the caller to fill. The room is not aligned.
    char* numbers(size_t count, bool are_floats);
    void begin(Group group);
    void key(std::string_view utf8);
    void texts(const std::vector<std::string>& all);
    void end(Group group);

    // What counts against the value limit: the bytes, and more for each container, as it costs the receiver more.
    size_t weight() const { return text_.size() + attachments_.size() + group_count_ * kWeightOfGroup; }
    // Of what has been written.
    uint32_t checksum() const;
    Mark mark() const { return {text_.size(), attachments_.size(), group_count_}; }
    void rewind(const Mark& mark);
    // Ends the list of begin_message(). The message lasts until the next clear().
    std::string_view finish();

private:
    static constexpr size_t kWeightOfGroup = 48;

    void announce(std::string_view tag, size_t size);

    std::string text_;
    std::string attachments_;
    size_t group_count_ = 0;
};

struct WireToken {
    enum class Kind : uint8_t { Broken, None, Boolean, Integer, Float, Text, Bytes, Begin, End };

    Kind kind = Kind::Broken;
    Group group = Group::List;  // of Begin. A Record is given as a Dict.
    int64_t integer = 0;        // of Boolean too
    double real = 0;
    std::string_view text = {};  // of Bytes too
};

// It is safe on any bytes, and only texts() allocates. Past the end, or after a flaw, every token is Broken.
class WireReader {
public:
    explicit WireReader(std::string_view message = {});

    WireToken next();
    // These give zero or nothing for a token of another kind, and is_sound() is false from then on.
    std::string_view begin_message();
    std::string_view text() { return expect(WireToken::Kind::Text).text; }
    std::string_view bytes() { return expect(WireToken::Kind::Bytes).text; }
    bool boolean() { return expect(WireToken::Kind::Boolean).integer != 0; }
    // Null gives `otherwise`.
    uint64_t quantity(uint64_t otherwise = UINT64_MAX);
    std::vector<std::string> texts();
    bool is_sound() const { return is_sound_; }

private:
    WireToken expect(WireToken::Kind kind);
    WireToken read_token();
    WireToken read_tagged();
    WireToken read_attached(std::string_view quoted_tag);
    WireToken end();
    WireToken next_packed();
    WireToken begin(Group group, bool is_tagged);

    JsonReader json_;
    std::string_view attachments_;
    std::string_view packed_;
    WireToken::Kind packed_kind_ = WireToken::Kind::Broken;  // unless a packed list is being read
    size_t depth_ = 0;
    bool is_sound_ = true;
    // A message puts a few levels of its own around a value.
    std::bitset<kDeepestPlainValue + 4> is_tagged_;
};

}  // namespace fathom
