// The terminal, as the editor's process sees it: its modes, its size, and its keys.
#pragma once

#include <termios.h>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace fathom::editor {

using Text = std::u32string;
using TextView = std::u32string_view;

// Bytes that are not UTF-8 become U+FFFD.
Text decode(std::string_view bytes);
std::string encode(TextView text);

// A character, or one of the constants below.
using Key = char32_t;

constexpr Key control(char letter) { return static_cast<Key>(letter & 0x1F); }
constexpr Key alt(Key key) { return key | 0x20'0000; }

inline constexpr Key kEscape = 0x1B;
inline constexpr Key kBackspace = 0x7F;
enum : Key {
    kUp = 0x11'0000,
    kDown,
    kLeft,
    kRight,
    kHome,
    kEnd,
    kDelete,
    kPageUp,
    kPageDown,
    kUnknown,
    kPasteStart,
    kPasteEnd,
    // These are events.
    kInterrupt,
    kResize,
    kResume,
    kHangUp,  // the terminal or the interpreter has gone
};

class Terminal {
public:
    struct Size {
        size_t columns;
        size_t rows;
    };

    // Anything that arrives on the channel while a key is awaited means that the interpreter has gone.
    explicit Terminal(int channel);
    Terminal(const Terminal&) = delete;
    Terminal& operator=(const Terminal&) = delete;
    ~Terminal();

    // One that is dumb cannot move its cursor, and edits lines itself.
    bool is_dumb() const { return is_dumb_; }
    Size size() const;
    void write(std::string_view bytes) const;

    // Around each statement's editing. Signals that came before were the last statement's.
    void take();
    void give_back();
    // It reads no further than the key, since what follows may be meant for the program.
    Key read_key();
    bool has_input(int milliseconds = 0) const;

private:
    void set_modes() const;
    Key read_byte();
    Key read_character();
    Key read_sequence();
    // Zero if none is pending.
    int take_signal() const;

    int channel_;
    int signals_ = -1;
    int screen_;
    bool is_dumb_;
    std::optional<termios> usual_modes_;  // while it is taken
};

// By TERM, NO_COLOR, FORCE_COLOR and PYTHON_COLORS, as for CPython.
bool wants_colour();

}  // namespace fathom::editor
