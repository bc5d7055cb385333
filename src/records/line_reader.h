// The lines of a file or a pipe, gzipped or not. It never waits for more input than the next line needs.
#pragma once

#include <zlib.h>

#include <cstddef>
#include <optional>
#include <string>

#include "machine/descriptor.h"

namespace fathom {

struct Line {
    std::string text;  // without its ending, or a byte order mark
    size_t number = 0;
    bool is_too_long = false;  // the text is then only its start
    bool is_terminated = true;
    bool is_first = false;  // of those that are not blank
    size_t end_offset = 0;
};

// All of it throws UsageError.
class LineReader {
public:
    // "-" is standard input.
    LineReader(const std::string& path, size_t longest_line);
    LineReader(const LineReader&) = delete;
    LineReader& operator=(const LineReader&) = delete;
    ~LineReader();

    // Skips blank lines.
    std::optional<Line> next();
    bool is_compressed() const { return is_compressed_; }

private:
    std::optional<Line> next_of_any();
    bool refill();
    bool read_more(std::string& bytes);
    void detect_format();
    bool inflate_more();

    std::string path_;
    size_t longest_line_;
    Descriptor file_;
    std::string text_;
    size_t position_ = 0;
    size_t offset_ = 0;
    size_t line_count_ = 0;
    std::string compressed_;
    z_stream stream_{};
    bool has_started_ = false;
    bool has_given_line_ = false;
    bool has_ended_ = false;
    bool is_compressed_ = false;
    bool is_inside_member_ = false;
};

}  // namespace fathom
