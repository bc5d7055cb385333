// Collects the text of an error report, with the margin that exception groups put before each line.
#pragma once

#include <string_view>

#include "runtime/containers/list.h"
#include "runtime/text/str.h"

namespace fathom {

class ErrorWriter {
public:
    ErrorWriter(Vm& vm, Value file) : vm_(vm), file_(file), pieces_(List::create(vm)) {}

    template <class... Pieces>
    void write(std::string_view format, const Pieces&... pieces) {
        pieces_->append(vm_, format_text(vm_, format, pieces...));
    }
    // The same for whole lines, each of which gets the margin.
    template <class... Pieces>
    void write_line(std::string_view format, const Pieces&... pieces) {
        write_lines(*format_text(vm_, format, pieces...));
    }
    void write_lines(Str& text);
    void write_margin(char mark = '|');
    void write_repeated(char character, int64_t count);
    // Hands what has been collected to the file.
    Status deliver();
    // The same, but only once there is enough to be worth a write. What cannot be written is dropped.
    void deliver_if_long() {
        if (pieces_->size() >= kPiecesPerWrite && deliver().raised()) vm_.take_pending();
    }

    // How deep in exception groups the report is.
    int64_t depth = 0;

private:
    static constexpr size_t kPiecesPerWrite = 1024;

    Vm& vm_;
    Value file_;
    List* pieces_;
};

// str(value) or repr(value), or `fallback` if that raises.
Str* text_or(Vm& vm, Result<Str*> text, std::string_view fallback);
// The name of an exception's class as a report shows it: with its module, unless that is `builtins` or `__main__`.
Str* reported_class_name(Vm& vm, Value type);

}  // namespace fathom
