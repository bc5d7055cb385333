// Where the REPL gets its statements from.
#pragma once

#include <atomic>
#include <cstdint>
#include <string_view>

namespace fathom {

class Console {
public:
    enum class Kind : uint8_t {
        // What the interpreter says.
        Prompts,  // the first and the further one, with a null between
        Answer,
        // What ends the typing of a statement.
        Statement,
        Cancelled,
        End,
        // Questions that come up meanwhile, about the text so far.
        NeedsMore,
        Completions,
    };

    struct Reply {
        Kind kind = Kind::End;
        std::string_view text = {};  // it lasts until the next exchange
    };

    virtual ~Console() = default;

    Reply ask(Kind kind, std::string_view text) {
        is_asking_ = true;
        const Reply reply = exchange(kind, text);
        is_asking_ = false;
        return reply;
    }
    // While it is, Ctrl-C is meant for the line, and not for the program. Safe in a signal handler.
    bool is_asking() const { return is_asking_; }
    // Shows a remark of Fathom's own.
    virtual void tell(std::string_view remark) = 0;

private:
    virtual Reply exchange(Kind kind, std::string_view text) = 0;

    std::atomic<bool> is_asking_ = false;
};

}  // namespace fathom
