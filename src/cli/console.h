// Where the REPL gets its lines from.
#pragma once

#include <atomic>
#include <cstdint>
#include <string_view>

namespace fathom {

class Console {
public:
    struct Reply {
        enum class Kind : uint8_t { Line, Cancelled, End };

        Kind kind = Kind::End;
        std::string_view line = {};  // without its newline; it lasts until the next question
    };

    virtual ~Console() = default;

    Reply ask(std::string_view prompt) {
        is_asking_ = true;
        const Reply reply = read_line(prompt);
        is_asking_ = false;
        return reply;
    }
    // While it is, Ctrl-C is meant for the line, and not for the program. Safe in a signal handler.
    bool is_asking() const { return is_asking_; }
    // Shows a remark of Fathom's own.
    virtual void tell(std::string_view remark) = 0;

private:
    virtual Reply read_line(std::string_view prompt) = 0;

    std::atomic<bool> is_asking_ = false;
};

}  // namespace fathom
