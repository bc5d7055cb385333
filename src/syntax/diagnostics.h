// What the front end has to say about a source text, as plain data. The runtime turns it into exceptions and warnings.
#pragma once

#include <cstdint>
#include <string_view>

#include "base/arena.h"
#include "base/result.h"

namespace fathom {

// The place is as SyntaxError reports it: lines and offsets count from 1. Text lives in the arena.
struct Diagnostic {
    enum class Kind : uint8_t {
        Syntax,
        Indentation,
        Tab,
        Recursion,
        SyntaxWarning,
    };
    // An end line or an end offset that is None.
    static constexpr int32_t kAbsent = INT32_MIN;

    Kind kind = Kind::Syntax;
    std::string_view message = {};
    int32_t line = 0;  // 0 if the error has no place
    int32_t offset = 0;
    int32_t end_line = kAbsent;
    int32_t end_offset = kAbsent;
    // The offending line, for errors of the tokenizer and the parser. Later stages leave it null.
    std::string_view text = {};
    // What a warning says if the filters make it an error, where that differs.
    std::string_view message_as_error = {};
    // For errors of the parser: the whole source, and where the last compound statement that was sound begins.
    struct Context {
        std::string_view source = {};
        int32_t line = 0;
        int32_t column = 0;
    } context = {};
    // More text could have made the source valid. An interactive prompt then asks for another line.
    bool is_incomplete_input = false;
};

struct Diagnostics {
    explicit Diagnostics(Arena& arena) : warnings(arena) {}

    Raised fail(const Diagnostic& diagnostic) {
        error = diagnostic;
        return {};
    }

    Diagnostic error;  // meaningful once a result has `raised()`
    ArenaVector<Diagnostic> warnings;
};

}  // namespace fathom
