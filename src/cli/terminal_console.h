// The REPL's console. Statements are edited in a process of its own, so that the interpreter needs no right to change
// the terminal's modes, or to read and write the history.
#pragma once

#include <string>

#include "cli/console.h"

namespace fathom {

struct ConsoleMessage {
    Console::Kind kind = Console::Kind::End;
    std::string text;

    // Both return false if the other end has gone.
    bool send(int channel) const;
    bool receive(int channel);
};

class TerminalConsole final : public Console {
public:
    // Starts the editor, which ends when this process does. Throws std::system_error.
    TerminalConsole();
    TerminalConsole(const TerminalConsole&) = delete;
    TerminalConsole& operator=(const TerminalConsole&) = delete;
    ~TerminalConsole() override;

    int channel() const { return channel_; }
    void tell(std::string_view remark) override;

private:
    Reply exchange(Kind kind, std::string_view text) override;

    int channel_ = -1;
    ConsoleMessage message_;
};

}  // namespace fathom
