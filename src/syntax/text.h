// Text that lives in an arena: building it, reading its UTF-8, and writing values as Python's repr() does.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <string_view>

#include "base/arena.h"

namespace fathom::syntax {

class TextWriter {
public:
    explicit TextWriter(Arena& arena) : arena_(arena) {}

    void add(char byte) { *extend(1) = byte; }
    void add(std::string_view text);
    // Surrogates are encoded like any other code point.
    void add_code_point(char32_t code_point);
    void add_integer(int64_t number);
    void add_hexadecimal(uint32_t number, size_t least_digits, bool upper_case = false);
    void add_float(double number);
    void add_complex(double real, double imaginary);
    void add_quoted_string(std::string_view text) { add_quoted(text, false); }
    void add_quoted_bytes(std::string_view bytes) { add_quoted(bytes, true); }

    size_t size() const { return size_; }
    std::string_view text() const { return {begin_, size_}; }
    // The text so far, which stays valid. The writer starts afresh.
    std::string_view take();

private:
    char* extend(size_t count);
    void add_shortest(double number, bool wants_point);
    void add_quoted(std::string_view text, bool is_bytes);

    Arena& arena_;
    char* begin_ = nullptr;
    size_t size_ = 0;
    size_t capacity_ = 0;
};

std::string_view join(Arena& arena, std::initializer_list<std::string_view> parts);
std::string_view decimal(Arena& arena, int64_t number);

// Decodes the code point at `cursor`, which must be well formed, and moves past it.
char32_t next_code_point(const char*& cursor);
bool is_ascii(std::string_view text);
bool is_printable(char32_t code_point);

}  // namespace fathom::syntax
